package shop;

import java.util.List;

/** What a customer has picked. <p>It is not yet an order. */
public class Cart {
    record Line(int quantity, int price) {
        int cost() {
            return quantity * price;
        }
    }

    /** Adds {@code one} of an item. */
    void add(int price) {
        add(price, 1);
    }

    @SuppressWarnings("unused")
    <T> void add(int price, int quantity) {
        lines.add(new Line(quantity, price));
    }
}
