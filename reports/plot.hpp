#pragma once

#include <cstddef>
#include <string>
#include <vector>

// Maps data to coordinates in a box of plot_width by plot_height, with y downward as in SVG.
namespace plumbline::reports {

inline constexpr double plot_width = 300;
inline constexpr double plot_height = 200;

struct Point {
  double x = 0;
  double y = 0;
};

struct Series {
  enum class Shape { line, dashes, dots, boxes };  ///< A box takes two points: opposite corners.

  std::string label;  ///< Empty for no entry in the legend.
  Shape shape = Shape::line;
  std::size_t color = 0;
  std::vector<Point> points;
};

struct Axis {
  std::string label;
  bool logarithmic = false;
};

struct Plot {
  std::string title;
  Axis x;
  Axis y;
  bool equal_scales = false;
  std::vector<Series> series;
};

struct Tick {
  double position = 0;
  std::string label;
};

struct PlotLayout {
  std::vector<Tick> x_ticks;
  std::vector<Tick> y_ticks;
  std::vector<std::string> paths;  ///< SVG path data, one for each series.
};

/// Omits points that an axis cannot represent, such as NaN, or 0 on a logarithmic axis.
PlotLayout compute_layout(const Plot& plot);

}  // namespace plumbline::reports
