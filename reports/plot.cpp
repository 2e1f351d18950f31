#include "reports/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace plumbline::reports {
namespace {

/// An interval of axis coordinates. On a logarithmic axis they are base-10 logarithms.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include_value(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }

  double get_width() const { return high - low; }
  double normalize(double value) const { return (value - low) / get_width(); }

  void ensure_min_width(double min_width) {
    const double extra = std::max(0.0, min_width - get_width()) / 2;
    low -= extra;
    high += extra;
  }
};

/// Converts to axis coordinates, and drops points that have none.
std::vector<Point> transform_points(const Plot& plot, const Series& series) {
  constexpr double max_coordinate = 1e300;  // Differences and margins cannot overflow.
  std::vector<Point> points;
  for (Point point : series.points) {
    if (plot.x.logarithmic) point.x = std::log10(point.x);
    if (plot.y.logarithmic) point.y = std::log10(point.y);
    if (std::abs(point.x) < max_coordinate && std::abs(point.y) < max_coordinate) points.push_back(point);
  }
  return points;
}

Range add_margin(Range range, const Axis& axis) {
  if (range.low > range.high) range = {0, 1};
  if (axis.logarithmic) range = {std::floor(range.low), std::ceil(range.high)};
  if (range.get_width() < std::numeric_limits<double>::min()) range.ensure_min_width(1);
  range.ensure_min_width(std::max(1.08 * range.get_width(), 1e-3 * std::abs(range.high)));
  return range;
}

/// At most six ticks, at multiples of 1, 2 or 5 times a power of ten.
std::vector<Tick> make_ticks(const Range& range, const Axis& axis, double length, bool is_reversed) {
  const double min_step = range.get_width() / 5;
  const double decade = std::pow(10.0, std::floor(std::log10(min_step)));
  double step = decade * (min_step <= decade       ? 1
                          : min_step <= 2 * decade ? 2
                          : min_step <= 5 * decade ? 5
                                                   : 10);
  if (axis.logarithmic) step = std::max(step, 1.0);
  std::vector<Tick> ticks;
  for (auto index = std::llround(std::ceil(range.low / step)); index * step <= range.high; ++index) {
    const double value = index * step;
    ticks.push_back({length * (is_reversed ? 1 - range.normalize(value) : range.normalize(value)),
                     axis.logarithmic ? fmt::format("1e{:.0f}", value) : fmt::format("{:.5g}", value)});
  }
  return ticks;
}

std::string format_svg_path(const std::vector<Point>& points, Series::Shape shape) {
  std::string path;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const auto [x, y] = points[index];
    if (shape == Series::Shape::dots) {
      path += fmt::format("M{:.1f} {:.1f}h0", x, y);
    } else if (shape != Series::Shape::boxes) {
      path += fmt::format("{}{:.1f} {:.1f}", index == 0 ? 'M' : 'L', x, y);
    } else if (index % 2 == 1) {
      const Point corner = points[index - 1];
      path += fmt::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}Z", corner.x, corner.y, x, y);
    }
  }
  return path;
}

}  // namespace

PlotLayout compute_layout(const Plot& plot) {
  Range x_range;
  Range y_range;
  for (const Series& series : plot.series) {
    for (const Point& point : transform_points(plot, series)) {
      x_range.include_value(point.x);
      y_range.include_value(point.y);
    }
  }
  x_range = add_margin(x_range, plot.x);
  y_range = add_margin(y_range, plot.y);
  if (plot.equal_scales) {
    x_range.ensure_min_width(y_range.get_width() * plot_width / plot_height);
    y_range.ensure_min_width(x_range.get_width() * plot_height / plot_width);
  }
  PlotLayout layout{make_ticks(x_range, plot.x, plot_width, false),
                    make_ticks(y_range, plot.y, plot_height, true)};
  for (const Series& series : plot.series) {
    std::vector<Point> points = transform_points(plot, series);
    for (Point& point : points)
      point = {plot_width * x_range.normalize(point.x), plot_height * (1 - y_range.normalize(point.y))};
    layout.paths.push_back(format_svg_path(points, series.shape));
  }
  return layout;
}

}  // namespace plumbline::reports
