// 1. SECTION: Functions from operator bool() on
// 1.1 operator bool()
Wide::operator bool() const {
  return low_;
}
// end of 1.1

// 1.2 Wide::operator[]()
int& Wide::operator[](int i) {
  return at(i);
}
// end of 1.2
// end of 1
