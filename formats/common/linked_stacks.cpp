#include "formats/common/linked_stacks.h"

#include <vector>

#include "profconv/error.h"

namespace profconv {

void LinkedStacks::define(int64_t id, FrameId frame) {
  Node& node = nodes_[id];
  node.frame = frame;
  node.progress = Progress::defined;
}

void LinkedStacks::resolve(Tables& tables, Diagnostics& diagnostics) {
  std::vector<Node*> path;
  for (auto& [id, first] : nodes_) {
    if (first.progress != Progress::defined) continue;
    Node* node = &first;
    for (; node != nullptr && node->progress == Progress::defined;) {
      node->progress = Progress::on_path;
      path.push_back(node);
      node = node->parent ? &nodes_[*node->parent] : nullptr;
    }
    StackId stack = node != nullptr ? node->stack : StackId::root;
    if (node != nullptr && node->progress == Progress::on_path) {
      throw Error(ErrorKind::bad_input, "",
                  "has a stack frame that is its own caller; check the program that wrote it");
    }
    if (node != nullptr && node->progress == Progress::undefined) {
      diagnostics.warn("undefined-caller",
                       "a frame's caller is never defined, so it is put under [truncated]");
      stack = tables.stacks.intern(stack, tables.named_frame(truncated_name, FrameKind::synthetic));
    }
    for (; !path.empty(); path.pop_back()) {
      Node& callee = *path.back();
      if (callee.frame != FrameId::none) stack = tables.stacks.intern(stack, callee.frame);
      callee.stack = stack;
      callee.progress = Progress::resolved;
    }
  }
}

StackId LinkedStacks::stack_of(int64_t id, Diagnostics& diagnostics) const {
  const auto found = nodes_.find(id);
  if (found != nodes_.end() && found->second.progress == Progress::resolved) {
    return found->second.stack;
  }
  diagnostics.warn("undefined-frame",
                   "a sample's frame is never defined, so it is put under [no stack]");
  return StackId::root;
}

}  // namespace profconv
