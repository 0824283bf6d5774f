// Package shop sells things.
package shop

import "fmt"

// Cart is what a customer has picked.
type Cart struct {
	Lines []int
}

// Total adds up the lines.
func (c *Cart) Total() (total int) {
	for _, line := range c.Lines {
		total += line
	}
	return total
}

func (c Cart) String() string {
	return fmt.Sprint(c.Total(), postage())
}

func postage() int {
	return 120
}
