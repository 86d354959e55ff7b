#include "formats/html/format.h"

#include <page_text.h>

#include "formats/common/caption.h"
#include "formats/common/markup_text.h"
#include "formats/html/encoder.h"
#include "formats/html/header.h"

namespace profconv::html {
namespace {

void write(const Profile& profile, const WriteOptions& options, Output& output, Diagnostics&) {
  const Encoder encoder(profile);
  Column header("header");
  header.add_text(header_json(profile, options, encoder.counts()));
  std::vector<const Column*> columns = encoder.columns();
  columns.push_back(&header);

  output.write(before_title);
  output.write(escape_markup(title_of(profile, options.shape, options.comparison)));
  output.write(before_data);
  write_columns(columns, options.jobs, output);
  output.write(after_data);
}

}  // namespace

Format format() {
  return {.name = "html",
          .extensions = {".html"},
          .detail = {.all_metrics = true,
                     .time = TimeDetail::steps,
                     .threads = true,
                     .all_labels = true},
          .write = write};
}

}  // namespace profconv::html
