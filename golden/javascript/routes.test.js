const express = require("express");

const app = express();

app.get("/orders/:id", async (request, response) => {
  response.json(await load(request.params.id));
});

describe("orders", () => {
  beforeEach(() => {
    reset();
  });

  it("loads one | two */ three", async () => {
    expect(await load(1)).toBeDefined();
  });
});

// ======== Helpers ========

function reset() {
  app.locals.orders = new Map();
}

async function load(id) {
  return app.locals.orders.get(id);
}
