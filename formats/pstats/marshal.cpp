#include "formats/pstats/marshal.h"

#include <fmt/core.h>

#include <bit>

#include "libconvert/support/arithmetic.h"
#include "libconvert/support/units.h"
#include "profconv/error.h"

namespace profconv::pstats {
namespace {

// Statistics, an entry, its callers, one caller, a number.
constexpr int max_depth = 5;
constexpr unsigned long_digit_bits = 15;

}  // namespace

void fail_at(size_t offset, std::string_view cause) {
  throw Error(ErrorKind::bad_input, "", fmt::format("byte {}: {}", offset, cause));
}

Marshalled::Marshalled(std::string_view bytes) : bytes_(bytes) { read_object(1); }

const Object* Marshalled::read_object(int depth) {
  const size_t offset = position_;
  if (depth > max_depth) fail_at(offset, "is nested more deeply than pstats data is");
  const auto byte = static_cast<unsigned char>(take(1).front());
  const auto code = static_cast<char>(byte & ~referable_flag);
  if (code == 'r') return read_reference(referable_);
  if (code == 'R') return read_reference(interned_);

  Object& object = objects_.emplace_back();
  object.offset = offset;
  if ((byte & referable_flag) != 0) referable_.push_back(&object);
  if (code == 't') interned_.push_back(&object);
  read_body(code, object, depth);
  if (object.kind == Object::Kind::integer) object.real = static_cast<double>(object.integer);
  return &object;
}

void Marshalled::read_body(char code, Object& object, int depth) {
  switch (code) {
    case 'i':
    case 'I':
    case 'l':
      object.kind = Object::Kind::integer;
      object.integer = code == 'l' ? read_long() : read_signed(code == 'i' ? 4 : 8);
      break;
    case 'g':
      object.kind = Object::Kind::real;
      object.real = std::bit_cast<double>(read_signed(8));
      break;
    case 'f':
      if (const auto number = parse_number(take(read_unsigned(1)))) {
        object.kind = Object::Kind::real;
        object.real = *number;
      }
      break;
    case 's':
    case 't':
    case 'u':
    case 'a':
    case 'A':
    case 'z':
    case 'Z':
      object.kind = Object::Kind::text;
      object.text = take(read_unsigned(code == 'z' || code == 'Z' ? 1 : 4));
      break;
    case '(':
    case ')':
    case '[':
      object.kind = Object::Kind::tuple;
      read_items(read_unsigned(code == ')' ? 1 : 4), object, depth);
      break;
    case '{':
      object.kind = Object::Kind::dict;
      while (!bytes_.substr(position_).starts_with('0')) read_items(2, object, depth);
      ++position_;
      break;
    case 'N':
    case 'T':
    case 'F':
      break;
    default:
      fail_at(object.offset, fmt::format("has the marshal type {:#04x}, which no pstats file holds",
                                         static_cast<unsigned>(code)));
  }
}

void Marshalled::read_items(size_t count, Object& object, int depth) {
  for (; count > 0; --count) object.items.push_back(read_object(depth + 1));
}

const Object* Marshalled::read_reference(const std::vector<const Object*>& table) {
  const size_t offset = position_ - 1;
  const size_t index = read_unsigned(4);
  if (index >= table.size()) fail_at(offset, "refers to an object that was never stored");
  return table[index];
}

// A count of digits that carries the sign, and then the digits, lowest first.
int64_t Marshalled::read_long() {
  const int64_t signed_count = read_signed(4);
  const std::string_view digits = take(2 * static_cast<size_t>(absolute_weight(signed_count)));
  int64_t value = 0;
  for (size_t at = digits.size(); at > 0; at -= 2) {
    const int digit = static_cast<unsigned char>(digits[at - 1]) << 8U |
                      static_cast<unsigned char>(digits[at - 2]);
    value = add_weights(multiply_weight(value, int64_t{1} << long_digit_bits), digit);
  }
  return signed_count < 0 ? -value : value;
}

int64_t Marshalled::read_signed(size_t size) {
  const uint64_t bits = read_unsigned(size);
  return size == 4 ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
}

uint64_t Marshalled::read_unsigned(size_t size) {
  const std::string_view bytes = take(size);
  uint64_t value = 0;
  for (size_t at = size; at > 0; --at)
    value = value << 8U | static_cast<unsigned char>(bytes[at - 1]);
  return value;
}

std::string_view Marshalled::take(size_t size) {
  if (size > bytes_.size() - position_) {
    fail_at(position_,
            "ends in the middle of its data; the file was cut short, so copy or record it again");
  }
  position_ += size;
  return bytes_.substr(position_ - size, size);
}

void Marshaller::begin_tuple(size_t size) {
  bytes_ += '(';
  add_little_endian(size, 4);
}

void Marshaller::add_integer(int64_t value) {
  if (std::in_range<int32_t>(value)) {
    bytes_ += 'i';
    add_little_endian(static_cast<uint64_t>(value), 4);
    return;
  }
  auto size = static_cast<uint64_t>(absolute_weight(value));
  const auto digits =
      static_cast<int64_t>((std::bit_width(size) + long_digit_bits - 1) / long_digit_bits);
  bytes_ += 'l';
  add_little_endian(static_cast<uint64_t>(value < 0 ? -digits : digits), 4);
  for (; size > 0; size >>= long_digit_bits) add_little_endian(size % (1U << long_digit_bits), 2);
}

void Marshaller::add_real(double value) {
  bytes_ += 'g';
  add_little_endian(std::bit_cast<uint64_t>(value), 8);
}

void Marshaller::add_text(std::string_view utf8) {
  bytes_ += 'u';
  add_little_endian(utf8.size(), 4);
  bytes_ += utf8;
}

void Marshaller::add_little_endian(uint64_t value, size_t size) {
  for (; size > 0; --size, value >>= 8U) bytes_ += static_cast<char>(value & 0xFFU);
}

}  // namespace profconv::pstats
