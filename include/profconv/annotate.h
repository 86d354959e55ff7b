/* Lets a C or C++ program tell `profconv record` what it is doing. There is nothing to link, but
 * -ldl before glibc 2.34. Without a recorder each call is one test of a pointer, so the calls can
 * stay in production code. All are thread-safe. */
#pragma once

#include <stddef.h>
#ifdef __linux__
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#endif

#ifdef __cplusplus
#define PROFCONV_INLINE inline
extern "C" {
#else
#define PROFCONV_INLINE static inline
#endif

/* NOLINTBEGIN(readability-identifier-naming, modernize-use-nullptr) */

/* A thread's labels, as a plain value. Each takes the length of its key and value, plus 2. */
typedef struct profconv_labels {
  unsigned size;
  char text[508];
} profconv_labels;

/* Not for direct use. Programs are compiled against this table, so it may never change. */
struct profconv_agent_v1 {
  void (*set_label)(const char* key, const char* value);
  void (*capture_labels)(profconv_labels* labels);
  void (*restore_labels)(const profconv_labels* labels);
  void (*pause)(void);
  void (*resume)(void);
  void (*clear)(void);
  void (*snapshot)(void);
  void (*allocated)(const void* block, size_t size);
  void (*freed)(const void* block);
};

#ifdef __linux__
extern const struct profconv_agent_v1* profconv_agent;
__attribute__((weak, visibility("hidden"))) const struct profconv_agent_v1* profconv_agent;

__attribute__((constructor(101))) static void profconv_find_agent(void) {
  const char* path = getenv("PROFCONV_AGENT");
  /* A set-user-ID program must not trust its environment, and a static one has no loader. */
  if (path && !profconv_agent && !getauxval(AT_SECURE) && getauxval(AT_BASE)) {
    void* library = dlopen(path, RTLD_NOW);
    if (library) profconv_agent = (const struct profconv_agent_v1*)dlsym(library, "profconv_v1");
  }
}
#else
/* There is no recorder for this system, so every call does nothing. */
static const struct profconv_agent_v1* const profconv_agent = NULL;
#endif

/* Labels this thread's samples and allocations from now on. Both texts are copied. A label that
 * does not fit in `profconv_labels` is left out, and the recorder warns of it. */
PROFCONV_INLINE void profconv_set_label(const char* key, const char* value) {
  if (profconv_agent) profconv_agent->set_label(key, value);
}
PROFCONV_INLINE void profconv_clear_label(const char* key) { profconv_set_label(key, NULL); }

/* A new thread has no labels. Capture them in one thread, and restore them in any other. */
PROFCONV_INLINE void profconv_capture_labels(profconv_labels* labels) {
  labels->size = 0;
  if (profconv_agent) profconv_agent->capture_labels(labels);
}
PROFCONV_INLINE void profconv_restore_labels(const profconv_labels* labels) {
  if (profconv_agent) profconv_agent->restore_labels(labels);
}
PROFCONV_INLINE void profconv_clear_labels(void) { profconv_restore_labels(NULL); }

/* These act on the whole recording, of every thread and process. Pauses do not nest. */
PROFCONV_INLINE void profconv_pause(void) {
  if (profconv_agent) profconv_agent->pause();
}
PROFCONV_INLINE void profconv_resume(void) {
  if (profconv_agent) profconv_agent->resume();
}
/* Discards all that was recorded so far. */
PROFCONV_INLINE void profconv_clear(void) {
  if (profconv_agent) profconv_agent->clear();
}
/* Under `record --last`, writes the moments before this call, and ends the recording. */
PROFCONV_INLINE void profconv_snapshot(void) {
  if (profconv_agent) profconv_agent->snapshot();
}

/* For `record --event alloc`: memory that the program manages itself, as in a pool. Report a block
 * as freed before it can be handed out again. */
PROFCONV_INLINE void profconv_allocated(const void* block, size_t size) {
  if (profconv_agent) profconv_agent->allocated(block, size);
}
PROFCONV_INLINE void profconv_freed(const void* block) {
  if (profconv_agent) profconv_agent->freed(block);
}

/* NOLINTEND(readability-identifier-naming, modernize-use-nullptr) */

#undef PROFCONV_INLINE

#ifdef __cplusplus
} /* extern "C" */

namespace profconv {

/* Sets a label, or takes on captured ones, and puts the thread's labels back when it ends. */
class LabelScope {
 public:
  LabelScope(const char* key, const char* value) {
    profconv_capture_labels(&before_);
    profconv_set_label(key, value);
  }
  explicit LabelScope(const profconv_labels& captured) {
    profconv_capture_labels(&before_);
    profconv_restore_labels(&captured);
  }
  LabelScope(const LabelScope&) = delete;
  LabelScope& operator=(const LabelScope&) = delete;
  ~LabelScope() { profconv_restore_labels(&before_); }

 private:
  profconv_labels before_;
};

} /* namespace profconv */
#endif
