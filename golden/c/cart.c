#include <stdlib.h>

/* What a customer has picked. */
typedef struct {
    int count;
    int *prices;
} cart;

/** Make an empty cart. */
static cart *
cart_new(void)
{
    return calloc(1, sizeof(cart));
}

#ifdef TESTING
int main(void)
{
    return cart_new()->count;
}
#endif
