#include "formats/otlp/json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "formats/common/protobuf_stream.h"
#include "formats/common/text_input.h"
#include "formats/common/text_scan.h"
#include "profconv/error.h"

namespace profconv::otlp {
namespace {

using simdjson::dom::element;

// The messages of otlp.proto, and then the scalars.
enum class Type {
  file,
  source,
  group,
  series,
  dictionary,
  resource,
  scope,
  column,
  sample,
  mapping,
  stack,
  location,
  line,
  function,
  link,
  attribute,
  pair,
  value,
  list,
  integer,
  fixed,
  real,
  text,
  hex
};

struct Field {
  Type owner;
  std::string_view key;
  int number;
  Type type;
};

using enum Type;
constexpr std::array fields = std::to_array<Field>({
    {file, "resourceProfiles", 1, source},
    {file, "dictionary", 2, dictionary},
    {source, "resource", 1, resource},
    {source, "scopeProfiles", 2, group},
    {group, "scope", 1, scope},
    {group, "profiles", 2, series},
    {series, "sampleType", 1, column},
    {series, "samples", 2, sample},
    {series, "sample", 2, sample},
    {series, "timeUnixNano", 3, fixed},
    {series, "durationNano", 4, integer},
    {series, "periodType", 5, column},
    {series, "period", 6, integer},
    {series, "attributeIndices", 11, integer},
    {dictionary, "mappingTable", 1, mapping},
    {dictionary, "locationTable", 2, location},
    {dictionary, "functionTable", 3, function},
    {dictionary, "linkTable", 4, link},
    {dictionary, "stringTable", 5, text},
    {dictionary, "attributeTable", 6, attribute},
    {dictionary, "stackTable", 7, stack},
    {resource, "attributes", 1, pair},
    {scope, "name", 1, text},
    {scope, "attributes", 3, pair},
    {column, "typeStrindex", 1, integer},
    {column, "unitStrindex", 2, integer},
    {sample, "stackIndex", 1, integer},
    {sample, "attributeIndices", 2, integer},
    {sample, "linkIndex", 3, integer},
    {sample, "values", 4, integer},
    {sample, "timestampsUnixNano", 5, fixed},
    {mapping, "memoryStart", 1, integer},
    {mapping, "memoryLimit", 2, integer},
    {mapping, "fileOffset", 3, integer},
    {mapping, "filenameStrindex", 4, integer},
    {stack, "locationIndices", 1, integer},
    {location, "mappingIndex", 1, integer},
    {location, "address", 2, integer},
    {location, "lines", 3, line},
    {location, "line", 3, line},
    {location, "attributeIndices", 4, integer},
    {line, "functionIndex", 1, integer},
    {line, "line", 2, integer},
    {function, "nameStrindex", 1, integer},
    {function, "systemNameStrindex", 2, integer},
    {function, "filenameStrindex", 3, integer},
    {function, "startLine", 4, integer},
    {link, "traceId", 1, hex},
    {link, "spanId", 2, hex},
    {attribute, "keyStrindex", 1, integer},
    {attribute, "value", 2, value},
    {attribute, "unitStrindex", 3, integer},
    {pair, "key", 1, text},
    {pair, "value", 2, value},
    {pair, "keyStrindex", 3, integer},
    {value, "stringValue", 1, text},
    {value, "boolValue", 2, integer},
    {value, "intValue", 3, integer},
    {value, "doubleValue", 4, real},
    {value, "arrayValue", 5, list},
    {value, "stringValueStrindex", 8, integer},
    {list, "values", 1, value},
});

// Only lists of values can nest, and the parser's limit bounds the recursion below.
constexpr size_t max_depth = 64;

template <class Number>
bool parse_whole(std::string_view digits, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  return error == std::errc() && end == digits.end();
}

// A 64-bit number is written as a string.
uint64_t to_integer(element json) {
  if (json.is_bool()) return static_cast<uint64_t>(bool(json));
  if (!json.is_string())
    return json.is_int64() ? static_cast<uint64_t>(int64_t(json)) : uint64_t(json);
  if (int64_t number = 0; parse_whole(std::string_view(json), number)) {
    return static_cast<uint64_t>(number);
  }
  if (uint64_t number = 0; parse_whole(std::string_view(json), number)) return number;
  throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
}

std::string from_hex(std::string_view digits) {
  std::string bytes;
  for (uint8_t byte = 0; !digits.empty(); digits.remove_prefix(2)) {
    if (digits.size() < 2 || !parse_whole(digits.substr(0, 2), byte, 16)) return {};
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string encode_message(Type type, element json);

void append_value(std::string& out, const Field& field, element json) {
  switch (field.type) {
    case integer:
      return append_number_field(out, field.number, to_integer(json));
    case fixed:
      return append_fixed_field(out, field.number, to_integer(json));
    case real:
      // "NaN" and "Infinity" are strings, and are left out.
      if (json.is_string()) return;
      return append_fixed_field(out, field.number, std::bit_cast<uint64_t>(double(json)));
    case text:
      return append_field(out, field.number, std::string_view(json));
    case hex:
      return append_field(out, field.number, from_hex(json));
    default:
      return append_field(out, field.number, encode_message(field.type, json));
  }
}

std::string encode_message(Type type, element json) {
  std::string out;
  for (const simdjson::dom::key_value_pair member : simdjson::dom::object(json)) {
    const auto* field = std::ranges::find_if(
        fields, [&](const Field& known) { return known.owner == type && known.key == member.key; });
    if (field == fields.end() || member.value.is_null()) continue;
    try {
      if (!member.value.is_array()) {
        append_value(out, *field, member.value);
        continue;
      }
      for (const element item : simdjson::dom::array(member.value)) append_value(out, *field, item);
    } catch (const simdjson::simdjson_error&) {
      throw Error(
          ErrorKind::bad_input, "",
          fmt::format("is not valid OTLP: \"{}\" has a value of the wrong type", field->key));
    }
  }
  return out;
}

}  // namespace

bool is_json(std::string_view head) {
  const std::string plain = plain_text(head.substr(0, 256));
  std::string_view rest = trim(plain);
  if (!rest.starts_with('{')) return false;
  rest = trim(rest.substr(1));
  return rest.starts_with("\"resourceProfiles\"") ||
         (rest.starts_with("\"dictionary\"") && rest.find("Table\"") != std::string_view::npos);
}

std::string json_to_protobuf(Input& input) {
  PodVector<char> json;
  for (TextInput source(input); source.append_to(json, size_t{4} << 20U);) {
    if (json.size() >= simdjson::SIMDJSON_MAXSIZE_BYTES) break;
  }
  json.reserve(json.size() + simdjson::SIMDJSON_PADDING);
  std::fill_n(json.end(), simdjson::SIMDJSON_PADDING, ' ');

  simdjson::dom::parser parser;
  element root;
  simdjson::error_code error = parser.allocate(json.size(), max_depth);
  if (error == simdjson::SUCCESS) error = parser.parse(json.data(), json.size(), false).get(root);
  if (error == simdjson::SUCCESS && root.is_object()) return encode_message(file, root);
  throw Error(ErrorKind::bad_input, input.name(),
              fmt::format("is not one whole JSON message ({}); it is cut short, or has one on each "
                          "line, which `split -l 1` parts",
                          simdjson::error_message(error)));
}

}  // namespace profconv::otlp
