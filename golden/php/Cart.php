<?php

namespace Shop;

use Shop\Price;

/** What a customer has picked. */
final class Cart extends Basket
{
    /** Add up the lines. */
    #[Pure]
    public function total(): int
    {
        return array_sum(array_map($this->cost(...), $this->lines)) + self::postage();
    }

    private function cost(Line $line): int
    {
        return $line->quantity * $line->total();
    }

    private static function postage(): int
    {
        return 120;
    }
}

enum Size: string
{
    case Small = 's';
}
