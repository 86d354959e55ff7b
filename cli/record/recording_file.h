// Where `record` writes. Chunks are appended to a JFR file as they come, so that a recorder that is
// killed leaves all but its last moments. Any other output is converted from that file at the end.
#pragma once

#include <string>

#include "libconvert/io/file.h"
#include "libconvert/support/diagnostics.h"
#include "sampler/recording.h"

namespace profconv::cli {

class RecordingFile : public sampler::ChunkSink {
 public:
  // Fails now if the output could not be written later. An older file stays until there is a chunk.
  RecordingFile(std::string output_path, const std::string& format_name);
  RecordingFile(const RecordingFile&) = delete;
  RecordingFile& operator=(const RecordingFile&) = delete;
  ~RecordingFile() override;

  void write(const Tables& tables, std::span<const Sample> samples, TimeRange range) override;
  void clear() override;

  // Makes the output. If that fails, the JFR file is kept, and a note says where.
  void finish(bool has_late_jit_maps, Diagnostics& diagnostics);

 private:
  void name_late_jit_frames() const;

  std::string output_path_;
  std::string format_;
  bool is_direct_;  // The JFR file is the output.
  std::string path_;
  File file_;
  bool has_chunks_ = false;
};

}  // namespace profconv::cli
