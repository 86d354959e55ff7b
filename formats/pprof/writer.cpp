#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "formats/pprof/format.h"
#include "formats/shared/protobuf/code_index.h"
#include "formats/shared/protobuf/column_output.h"
#include "formats/shared/protobuf/protobuf_stream.h"
#include "libconvert/support/ordered_work.h"
#include "libconvert/support/prefetch.h"
#include "libconvert/support/varint.h"
#include "pprof.pb.h"

namespace profconv::pprof {
namespace {

using wire::File;

constexpr size_t samples_per_block = 4096;

class PprofWriter {
 public:
  explicit PprofWriter(const Profile& profile)
      : profile_(profile), code_(profile), columns_(output_columns(profile)) {
    std::optional<uint64_t> last_key;
    profile.samples.for_each([&](const Sample& sample) {
      if (std::exchange(last_key, context_key(sample)) == context_key(sample)) return;
      const auto [entry, is_new] = labels_.try_emplace(context_key(sample));
      if (is_new) entry->second = encode_labels(sample);
    });
  }

  // All but the samples. It goes first, so that a file which is cut short keeps its names.
  std::string encode_dictionary() {
    std::string out = header().SerializeAsString();
    code_.append_strings(out, File::kTextFieldNumber);
    append_mappings(out);
    append_functions(out);
    append_locations(out);
    return out;
  }

  // Encoded by hand, which spares a copy and a sizing pass over every location.
  void append_samples(std::span<const Sample> samples, std::span<const uint32_t> order,
                      std::string& out) const {
    constexpr size_t ahead = 8;
    CodeIndex::Packer packer(code_);
    std::string values;
    std::string fields;
    for (size_t i = 0; i < order.size(); ++i) {
      if (i + 2 * ahead < order.size()) {
        prefetch(&samples[order[i + 2 * ahead]].stack);
        prefetch(&samples[order[i + 2 * ahead]].count);
        packer.prefetch(samples[order[i + ahead]].stack);
      }
      const Sample& sample = samples[order[i]];
      values.clear();
      for (const OutputColumn& column : columns_) {
        const int64_t value = column.metric == sample.metric ? sample.weight(column.weight) : 0;
        append_varint(values, static_cast<uint64_t>(value));
      }
      fields.clear();
      append_field(fields, wire::Sample::kLocationIdFieldNumber, packer.pack(sample.stack));
      append_field(fields, wire::Sample::kValueFieldNumber, values);
      fields += labels_.at(context_key(sample));
      append_field(out, File::kSampleFieldNumber, fields);
    }
  }

 private:
  std::string encode_labels(const Sample& sample) {
    const auto string = [&](std::string_view text) {
      return label_strings_.get(text, [&] { return code_.string(text); });
    };
    wire::Sample message;
    for (const Attribute& attribute :
         attributes_of(profile_.tables, sample.thread, sample.labels, thread_keys)) {
      wire::Label& label = *message.add_label();
      label.set_key_string(string(attribute.key));
      if (attribute.kind == LabelKind::text) {
        label.set_text_string(string(attribute.text));
      } else {
        label.set_number(attribute.number);
        if (!attribute.unit.empty()) label.set_unit_string(string(attribute.unit));
      }
    }
    return message.SerializeAsString();
  }

  void set_type(wire::Type& message, const ColumnType& type) {
    message.set_name_string(code_.string(type.name));
    message.set_unit_string(code_.string(type.unit));
  }

  File header() {
    File file;
    for (const OutputColumn& column : columns_) {
      set_type(*file.add_column(), column.type);
      if (!column.is_default) continue;
      file.set_default_column_string(code_.string(column.type.name));
      const Period period = period_of(profile_.tables.metric(column.metric));
      set_type(*file.mutable_period_type(), period.type);
      file.set_period(period.length);
    }
    if (const TimeRange range = profile_.selected_range(); range.is_known()) {
      if (profile_.extent.clock == Clock::unix_epoch) file.set_start_ns(range.start_ns);
      file.set_duration_ns(range.end_ns - range.start_ns);
    }
    add_remarks(file);
    return file;
  }

  // Merged as pprof does it: each comment once, and the first link.
  void add_remarks(File& file) {
    std::set<std::string_view> seen;
    for (const Origin& origin : profile_.origins) {
      for (const std::string& comment : origin.remarks.comments) {
        if (seen.insert(comment).second) file.add_comment_string(code_.string(comment));
      }
      if (!file.has_doc_url_string() && !origin.remarks.doc_url.empty()) {
        file.set_doc_url_string(code_.string(origin.remarks.doc_url));
      }
    }
  }

  void append_mappings(std::string& out) const {
    uint64_t id = 0;
    for (const CodeIndex::Mapping& mapping : code_.mappings) {
      wire::Mapping message;
      message.set_id(++id);
      message.set_file_string(mapping.file);
      message.set_is_symbolized(true);  // Or pprof would look for the binary.
      if (mapping.limit != 0) {
        message.set_build_id_string(mapping.build_id);
        message.set_start(mapping.start);
        message.set_limit(mapping.limit);
        message.set_file_offset(mapping.file_offset);
      }
      append_field(out, File::kMappingFieldNumber, message);
    }
  }

  // With no symbol beside the name, pprof shows the name as it is.
  void append_functions(std::string& out) const {
    wire::Function message;
    for (const CodeIndex::Function& function : code_.functions) {
      message.set_id(message.id() + 1);
      message.set_name_string(function.name);
      message.set_file_string(function.file);
      message.set_start_line(function.start_line);
      append_field(out, File::kFunctionFieldNumber, message);
    }
  }

  void append_locations(std::string& out) const {
    wire::Location message;
    for (const CodeIndex::Location& location : code_.locations) {
      message.set_id(message.id() + 1);
      message.set_mapping_id(location.mapping);
      message.clear_address();
      if (location.address != 0) message.set_address(location.address);
      message.clear_line();
      for (const auto& [function, number] : location.lines) {
        wire::Line& line = *message.add_line();
        line.set_function_id(function);
        line.set_number(number);
      }
      append_field(out, File::kLocationFieldNumber, message);
    }
  }

  const Profile& profile_;
  CodeIndex code_;
  std::vector<OutputColumn> columns_;
  LongTextCache<uint32_t> label_strings_;
  std::unordered_map<uint64_t, std::string> labels_;  // Encoded, by `context_key`.
};

}  // namespace

void write(const Profile& profile, const WriteOptions& options, Output& output,
           Diagnostics& diagnostics) {
  std::optional<PprofWriter> writer;
  const auto write_dictionary = [&] {
    if (!writer) output.write(writer.emplace(profile).encode_dictionary());
  };
  output.compress();
  for_each_rounded_block(profile, diagnostics, [&](std::span<const Sample> samples) {
    std::vector<uint32_t> order;
    run_in_order(samples.size() > samples_per_block ? options.jobs : 1, 2,
                 [&](size_t job) -> Finish {
                   if (job == 0) write_dictionary();
                   // Similar stacks side by side also compress faster, and to half the size.
                   if (job == 1) order = in_tree_order(samples, profile.tables.stacks);
                   return nullptr;
                 });
    const size_t blocks = (samples.size() + samples_per_block - 1) / samples_per_block;
    output.write_blocks(options.jobs, blocks, [&](size_t block, std::string& out) {
      const auto rest = std::span(order).subspan(block * samples_per_block);
      writer->append_samples(samples, rest.first(std::min(rest.size(), samples_per_block)), out);
    });
  });
  write_dictionary();  // If there are no samples.
}

}  // namespace profconv::pprof
