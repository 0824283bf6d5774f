Wide::operator bool() const {
  return low_;
}

int& Wide::operator[](int i) {
  return at(i);
}
