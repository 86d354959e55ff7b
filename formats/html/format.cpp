#include "formats/html/format.h"

#include <page_text.h>

#include "formats/html/data_writer.h"
#include "formats/html/read/reader.h"
#include "formats/shared/drawing/caption.h"
#include "formats/shared/drawing/markup_text.h"

namespace profconv::html {
namespace {

void write(const Profile& profile, const WriteOptions& options, Output& output,
           Diagnostics& diagnostics) {
  output.write(before_title);
  output.write(escape_markup(title_of(profile, options.shape, options.comparison)));
  output.write(before_data);
  write_data(profile, options, output, diagnostics);
  output.write(after_data);
}

}  // namespace

Format format() {
  return {.name = "html",
          .extensions = {".html"},
          .detect = detect_page,
          .open = open_page,
          .detail = {.all_metrics = true,
                     .time = TimeDetail::steps,
                     .threads = true,
                     .all_labels = true,
                     .lines = true,
                     .activity = ActivityDetail::for_page},
          .write = write};
}

}  // namespace profconv::html
