#include <vector>

namespace shop {

/// What a customer has picked.
template <typename T>
class Cart {
 public:
  T total() const;

  explicit operator bool() const {
    return total() > 0;
  }
};

template <typename T>
T Cart<T>::total() const {
  return {};
}

}  // namespace shop

TEST(Cart, StartsEmpty) {
  EXPECT_FALSE(shop::Cart<int>());
}
