name: shop
version: 3

services:
  # The site itself.
  web:
    image: shop
    ports:
      - "80:80"
  database:
    image: postgres
    environment:
      NOTE: "# 1.1 not a comment"

volumes:
  data: {}
