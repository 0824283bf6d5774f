"use client";

import { memo, useCallback } from "react";

const Price = memo(({ pence }: { pence: number }) => {
  return <b>{pence / 100}</b>;
});

export default function Cart({ lines }: { lines: number[] }) {
  const remove = useCallback((index: number) => {
    lines.splice(index, 1);
  }, []);

  return (
    <ul>
      {lines.map((pence, index) => (
        <li onClick={() => remove(index)}>
          <Price pence={pence} />
        </li>
      ))}
    </ul>
  );
}
