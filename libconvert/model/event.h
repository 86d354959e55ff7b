// Something that happened, with all that its recorder says about it: a GC pause, a request, a read
// from a socket. Samples are summed; events are seen one by one.
//
// A recording has millions, so they are not stored. A reader shows each to an `EventSink`, and
// decodes only the parts that the sink asks for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libconvert/model/ids.h"

namespace profconv {

enum class FieldUnit {
  none,
  duration_ns,
  size_bytes,
  time_ns,   // On the input's clock.
  fraction,  // 1 is 100%.
};

struct FieldValue {
  enum class Kind { null, boolean, integer, unsigned_integer, real, text };

  Kind kind = Kind::null;
  FieldUnit unit = FieldUnit::none;
  int64_t integer = 0;  // Also a boolean, and the bits of an unsigned integer past INT64_MAX.
  double real = 0;
  std::string text{};

  static FieldValue of_integer(int64_t integer, FieldUnit unit = FieldUnit::none) {
    return {.kind = Kind::integer, .unit = unit, .integer = integer};
  }
  static FieldValue of_text(std::string text) {
    return {.kind = Kind::text, .text = std::move(text)};
  }

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  // 0 for null and for text.
  [[nodiscard]] double to_number() const;
  // As a label's value reads: digits without a unit, `true`, or empty for null.
  [[nodiscard]] std::string to_text() const;
};

// Gets all fields of an event, depth first. The items of an array have no name.
class FieldVisitor {
 public:
  virtual void value(std::string_view name, const FieldValue& value) = 0;
  virtual void begin_object(std::string_view name) = 0;
  virtual void end_object() = 0;
  virtual void begin_array(std::string_view name) = 0;
  virtual void end_array() = 0;

 protected:
  ~FieldVisitor() = default;
};

struct EventType {
  std::string name{};
  std::vector<std::string> field_names{};  // The outermost ones.
  // Those of them that the program chose, unlike the time, the duration, the thread and the stack.
  std::vector<std::string> own_field_names{};
  bool has_duration = false;
};

// Valid only while a sink is shown it. Its functions may throw if it is damaged; the reader then
// warns and goes on with the next, so a sink should ask for all it needs before it keeps any of it.
class Event {
 public:
  // Ids are those of the tables that the sink was made with.
  virtual ThreadId thread() = 0;
  virtual StackId stack() = 0;  // The root if it has none.

  // `a.b` is the field `b` of the object `a`. A class, method or thread gives its name. Null if
  // there is no such field, or if it is an array or another object.
  virtual FieldValue field(std::string_view path) = 0;
  // The same for a value that only names something. A very long text may be cut, so that a million
  // events can cite it at no cost.
  virtual FieldValue brief_field(std::string_view path) { return field(path); }
  // A field that holds another thread, such as a lock's previous owner.
  virtual ThreadId thread_field(std::string_view name) = 0;
  // All fields but the stack.
  virtual void visit_fields(FieldVisitor& visitor) = 0;

  const EventType* type = nullptr;  // The same object for all events of that type in one task.
  int64_t time_ns = 0;
  int64_t duration_ns = 0;

 protected:
  ~Event() = default;
};

// Takes the events of one task of a reader, on that task's thread. Readers apply no selection, and
// may or may not show events that start outside the window.
class EventSink {
 public:
  EventSink() = default;
  EventSink(const EventSink&) = delete;
  EventSink& operator=(const EventSink&) = delete;
  virtual ~EventSink() = default;

  // Asked once for each type that has events or that was turned on, before its first event.
  virtual bool wants(const EventType& type) = 0;
  virtual void add(Event& event) = 0;
  // Called after the last event, for one task at a time and in the order of the inputs. This is
  // where a sink adds what it has gathered to a shared result. Its tables are still there.
  virtual void finish() = 0;
  // False lets the task's stacks be freed before `finish`.
  [[nodiscard]] virtual bool holds_stacks() const { return true; }
};

}  // namespace profconv
