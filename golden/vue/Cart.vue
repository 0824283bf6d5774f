<script setup lang="ts">
const lines: number[] = [];

/** Add up the lines. */
function total(): number {
  return lines.length;
}
</script>

<template>
  <main>
    <form @submit="total() > 0">
      <button>Pay</button>
    </form>
    <Panel>
      <footer>
        <b>In a slot</b>
      </footer>
    </Panel>
  </main>
</template>

<style scoped>
form {
  margin: 0;
}
</style>
