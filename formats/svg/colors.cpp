#include "formats/svg/colors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

namespace profconv::svg {
namespace {

using Rgb = std::array<double, 3>;

std::string hex(const Rgb& color) {
  return fmt::format("#{:02x}{:02x}{:02x}", std::lround(color[0]), std::lround(color[1]),
                     std::lround(color[2]));
}

// Not every SVG viewer reads `hsl()`.
std::string family_fill(const ColorFamily& family, int tint = 128, double shade = 1.5) {
  const double hue = family.hue + family.hue_range * tint / 256.0;
  const double lightness =
      0.71 + shade * 0.025 + 0.05 * std::cos((hue - 260) / 180 * std::numbers::pi);
  const double reach = family.saturation_percent / 100.0 * (1 - lightness);
  const auto channel = [&](double offset) {
    const double sector = std::fmod(offset + hue / 30, 12);
    return 255 * (lightness - reach * std::clamp(std::min(sector - 3, 9 - sector), -1.0, 1.0));
  };
  return hex({channel(0), channel(8), channel(4)});
}

// From blue at -1 through grey to orange at 1.
std::string change_fill(double change) {
  const double strength = std::pow(std::min(1.0, std::abs(change) * 1.6), 0.7);
  const Rgb far = change > 0 ? Rgb{246, 146, 48} : Rgb{88, 160, 240};
  Rgb color{226, 228, 232};
  for (size_t at = 0; at < color.size(); ++at) color[at] += (far[at] - color[at]) * strength;
  return hex(color);
}

Colors by_change(const Layout& layout) {
  Colors colors;
  for (const Box& box : layout.boxes) {
    const auto [value, base, size] = box.weights;
    const double change =
        static_cast<double>(value) - static_cast<double>(base) * layout.base_scale;
    colors.fills.push_back(change_fill(size > 0 ? change / size : 0));
  }
  colors.legend = {{layout.compares ? "Grew" : "Positive", change_fill(1)},
                   {layout.compares ? "Shrank" : "Negative", change_fill(-1)}};
  return colors;
}

Colors by_frame(const Layout& layout, const Tables& tables) {
  const auto families = color_families();
  const auto frame_color = [&](const Box& box) {
    return color_of(box.name, tables.frames[box.frame].kind);
  };
  const auto frames = std::span(layout.boxes).subspan(1);
  std::set<size_t> present;
  for (const Box& box : frames) present.insert(frame_color(box).family);
  const bool by_package = std::count_if(present.begin(), present.end(),
                                        [&](size_t at) { return families[at].is_code; }) < 2;

  Colors colors{.fills = {family_fill({})}};
  for (const Box& box : frames) {
    const FrameColor color = frame_color(box);
    const bool recolored = by_package && families[color.family].is_code;
    colors.fills.push_back(
        family_fill(families[recolored ? 0 : color.family], color.tint, color.shade));
  }
  if (by_package) return colors;
  for (const size_t at : present) {
    colors.legend.push_back({std::string(families[at].name), family_fill(families[at])});
  }
  return colors;
}

}  // namespace

Colors choose_colors(const Layout& layout, const Tables& tables) {
  return layout.compares || layout.has_negatives ? by_change(layout) : by_frame(layout, tables);
}

}  // namespace profconv::svg
