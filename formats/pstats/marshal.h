// The part of Python's `marshal` format that a pstats file can hold, from Python 2 and 3.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace profconv::pstats {

// Set in a type code, in Python 3, if later data may refer back to the object.
inline constexpr unsigned char referable_flag = 0x80;

struct Object {
  enum class Kind { other, integer, real, text, tuple, dict };

  Kind kind = Kind::other;
  size_t offset = 0;
  int64_t integer = 0;
  double real = 0;  // Set for an integer too.
  std::string_view text{};
  std::vector<const Object*> items{};  // For a dict, keys and values in turn.
};

// Throws `ErrorKind::bad_input`, with the object's byte offset.
[[noreturn]] void fail_at(size_t offset, std::string_view cause);

// The first object in some bytes, which must outlive it.
class Marshalled {
 public:
  explicit Marshalled(std::string_view bytes);

  [[nodiscard]] const Object& root() const { return objects_.front(); }
  [[nodiscard]] size_t size_bytes() const { return position_; }

 private:
  const Object* read_object(int depth);
  void read_body(char code, Object& object, int depth);
  void read_items(size_t count, Object& object, int depth);
  const Object* read_reference(const std::vector<const Object*>& table);
  int64_t read_long();
  int64_t read_signed(size_t size);
  uint64_t read_unsigned(size_t size);
  std::string_view take(size_t size);

  std::string_view bytes_;
  size_t position_ = 0;
  std::deque<Object> objects_;
  std::vector<const Object*> referable_;  // Python 3.
  std::vector<const Object*> interned_;   // Python 2.
};

// Writes what every Python 3 reads.
class Marshaller {
 public:
  void begin_dict() { bytes_ += '{'; }
  void end_dict() { bytes_ += '0'; }
  void begin_tuple(size_t size);
  void add_integer(int64_t value);
  void add_real(double value);
  void add_text(std::string_view utf8);

  // What was added since the last call.
  std::string take() { return std::exchange(bytes_, {}); }

 private:
  void add_little_endian(uint64_t value, size_t size);

  std::string bytes_;
};

}  // namespace profconv::pstats
