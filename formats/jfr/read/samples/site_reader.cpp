#include "formats/jfr/read/samples/site_reader.h"

namespace profconv::jfr {

SiteReader::SiteReader(const Chunk& chunk, const Spans& spans, Batch& batch)
    : chunk_(chunk),
      batch_(batch),
      attributes_(chunk, spans, batch),
      recent_(size_t{1} << recent_site_bits) {}

void SiteReader::look_ahead(std::span<const Site::Keys> coming) {
  if (!stacks_) return;
  for (const Site::Keys& keys : coming) {
    const Site& slot = slot_for(keys);
    prefetch(&slot.keys);
    prefetch(&slot.labels);
  }
  stack_keys_.resize(coming.size());
  size_t missing = 0;
  for (const Site::Keys& keys : coming) {
    const Site::Keys& recent = slot_for(keys).keys;
    stack_keys_[missing] = keys.stack;
    missing += recent.stack != keys.stack ? 1 : 0;
  }
  if (missing > 0) stacks_->read_ahead({stack_keys_.data(), missing});
}

void SiteReader::read(EventPlan& plan, const Site::Keys& keys, Site& site) {
  AttributeReader::State state;
  if (plan.layout().has(Role::state))
    state = attributes_.state(checked(plan, Role::state), keys.state);
  site = {.keys = keys,
          .route = plan.route(state.means_wall, keys.stack != 0),
          .state_label = state.label};
  if (!site.route.metric && !site.route.leak) return;
  site.keys.plan = nullptr;  // If one of these throws, it must not pass for a whole site.
  locate(plan, site);
  relabel(site, TagListId::none);
  site.keys.plan = &plan;
}

Site SiteReader::site_in_context(EventPlan& plan, const Site::Keys& keys) {
  Site site{.keys = keys, .route = {}};
  locate(plan, site);
  return site;
}

void SiteReader::locate(const EventPlan& plan, Site& site) {
  const EventLayout& layout = plan.layout();
  if (layout.has(Role::thread))
    site.thread = &attributes_.thread(checked(plan, Role::thread), site.keys.thread);

  const Type& stack_type = checked(plan, Role::stack);
  if (!stacks_) stacks_.emplace(chunk_.metadata(), chunk_.pools(), stack_type, batch_);
  const std::optional<StackId> stack = stacks_->stack(site.keys.stack);
  site.stack = stack ? *stack : batch_.no_stack();

  if (layout.has(Role::leaf)) layout.is_trace() ? add_callee(plan, site) : add_class(plan, site);
  if (stacks_->lacks_name(site.stack) || (site.thread != nullptr && site.thread->is_lost))
    site.lack = MissingConstant::name;
  if (!stack) site.lack = MissingConstant::stack;
}

// async-profiler names no method, as its stack already ends in it.
void SiteReader::add_callee(const EventPlan& plan, Site& site) {
  const uint64_t method = site.keys.leaf;
  if (method == 0 || batch_.needs().as_written) return;
  site.stack = batch_.stack(
      site.stack, stacks_->callee(site.keys.stack, *plan.layout().type_of(Role::leaf), method));
}

void SiteReader::add_class(const EventPlan& plan, Site& site) {
  const auto found = attributes_.object_class(checked(plan, Role::leaf), site.keys.leaf);
  if (found.is_lost) site.lack = MissingConstant::name;
  if (found.function == FunctionId::none) return;
  site.stack =
      stacks_->with_leaf(site.keys.stack, batch_.frame({found.function, plan.class_kind()}));
  site.class_label = found.label;
}

void SiteReader::relabel(Site& site, TagListId tags) {
  site.tags = tags;
  site.labels = attributes_.with(attributes_.with(attributes_.span_labels(tags), site.class_label),
                                 site.state_label);
}

// Results are cached by a key's place in its pool, so a role must keep to one pool.
const Type& SiteReader::checked(const EventPlan& plan, Role role) {
  const Type*& known = role_types_[static_cast<size_t>(role)];
  if (known == nullptr) known = plan.layout().type_of(role);
  if (known != plan.layout().type_of(role)) throw Damage("one of its fields has an odd type");
  return *known;
}

}  // namespace profconv::jfr
