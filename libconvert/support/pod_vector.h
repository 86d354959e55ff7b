// A vector of plain values for the few arrays that reach millions of items. It grows by `realloc`,
// which moves a large block's pages without copying them or holding the block twice.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>

namespace profconv {

// Resizes a block from `malloc` to `count` items. Throws, and leaves it alone, if that fails.
void* grow_block(void* block, size_t count, size_t item_bytes);

template <class T>
class PodVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PodVector() = default;
  PodVector(PodVector&& other) noexcept { swap(other); }
  PodVector& operator=(PodVector&& other) noexcept {
    PodVector(std::move(other)).swap(*this);
    return *this;
  }
  PodVector(const PodVector&) = delete;
  PodVector& operator=(const PodVector&) = delete;
  ~PodVector() { std::free(items_); }

  void push_back(T item) {
    if (size_ == capacity_) reserve(capacity_ * 2 + 16);
    items_[size_++] = item;
  }
  void reserve(size_t capacity) {
    if (capacity <= capacity_) return;
    items_ = static_cast<T*>(grow_block(items_, capacity, sizeof(T)));
    capacity_ = capacity;
  }
  // New items are not initialised.
  void resize(size_t size) {
    reserve(size);
    size_ = size;
  }
  void resize(size_t size, T item) {
    reserve(size);
    for (size_t at = size_; at < size; ++at) items_[at] = item;
    size_ = size;
  }

  T& operator[](size_t at) { return items_[at]; }
  const T& operator[](size_t at) const { return items_[at]; }
  [[nodiscard]] T* data() { return items_; }
  [[nodiscard]] const T* data() const { return items_; }
  [[nodiscard]] T* begin() { return items_; }
  [[nodiscard]] T* end() { return items_ + size_; }
  [[nodiscard]] const T* begin() const { return items_; }
  [[nodiscard]] const T* end() const { return items_ + size_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t capacity() const { return capacity_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

 private:
  void swap(PodVector& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace profconv
