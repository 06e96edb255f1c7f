// A line for each series of cells, through their medians, with a bar over each range.
//
// Debian's plotting libraries are shared ones with run-time drivers or OpenGL, without which no
// command of an installed fjlab would start. So this writes the few SVG elements itself.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "sweep/sweep.hpp"

namespace fjlab {
namespace {

constexpr double kLeft = 90;
constexpr double kRight = 540;
constexpr double kTop = 70;
constexpr double kBottom = 360;
constexpr double kLegendLeft = kRight + 24;
constexpr double kLegendPitch = 22;

// Okabe and Ito's, which stay apart for colour-blind readers.
constexpr std::array kColours{"#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
constexpr std::array kDashes{"none", "7 4", "2 3", "10 3 2 3", "14 6"};

// Logarithmic if the values are positive and span a factor of 50. Otherwise linear, from zero.
class Axis {
 public:
  Axis(const std::vector<double>& values, bool isWhole, double from, double to)
      : from_(from), to_(to) {
    const auto [least, most] = std::ranges::minmax(values);
    isLogarithmic_ = least > 0 && most >= 50 * least;
    if (isLogarithmic_) {
      const int last = static_cast<int>(std::ceil(std::log10(most)));
      for (int power = static_cast<int>(std::floor(std::log10(least))); power <= last; ++power) {
        ticks_.push_back(std::pow(10.0, power));
      }
      return;
    }
    const double step = roundStep(std::max(most / 6, isWhole ? 1 : 1e-3));
    ticks_ = {0, step};
    while (ticks_.back() < most) ticks_.push_back(step * static_cast<double>(ticks_.size()));
  }

  // For numbers of cores.
  static Axis doubling(const std::vector<double>& values, double from, double to) {
    const auto [least, most] = std::ranges::minmax(values);
    Axis axis(values, true, from, to);
    axis.isLogarithmic_ = true;
    axis.ticks_ = {std::exp2(std::floor(std::log2(least)))};
    while (axis.ticks_.size() < 2 || axis.ticks_.back() < most) {
      axis.ticks_.push_back(2 * axis.ticks_.back());
    }
    return axis;
  }

  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }

  [[nodiscard]] double place(double value) const {
    const double first = scaled(ticks_.front());
    return std::lerp(from_, to_, (scaled(value) - first) / (scaled(ticks_.back()) - first));
  }

 private:
  // The next of 1, 2, 5, 10, 20 and so on.
  static double roundStep(double least) {
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const int factor : {1, 2, 5}) {
      if (factor * power >= least) return factor * power;
    }
    return 10 * power;
  }

  [[nodiscard]] double scaled(double value) const {
    return isLogarithmic_ ? std::log10(value) : value;
  }

  double from_;
  double to_;
  bool isLogarithmic_;
  std::vector<double> ticks_;
};

struct Point {
  double x;
  Spread y;
  bool isLowerBound;
};

struct Series {
  std::string name;
  std::size_t colour;  // by design
  std::size_t dashes;  // by parallelism
  std::vector<Point> points;
};

std::vector<Series> seriesOf(const Sweep& sweep, const Quantity& quantity, bool bySize) {
  std::vector<Series> all;
  const Cell* previous = nullptr;
  for (const Cell& cell : sweep.cells) {
    const Number size = cell.settings.size;
    const std::string name =
        bySize ? fmt::format("{}, {} {}", cell.design->title, sweep.nameOfWidth(), cell.width())
               : fmt::format("{}, N = {}", cell.design->title, size);
    if (previous == nullptr) {
      all.push_back({name, 0, 0, {}});
    } else if (cell.design != previous->design) {
      all.push_back({name, all.back().colour + 1, 0, {}});
    } else if (name != all.back().name) {
      all.push_back({name, all.back().colour, all.back().dashes + 1, {}});
    }
    all.back().points.push_back({static_cast<double>(bySize ? size : cell.width()),
                                 cell.spread(quantity), cell.stoppedRuns() > 0});
    previous = &cell;
  }
  return all;
}

// No text here comes from the user, so none needs escaping.
std::string text(double x, double y, std::string_view anchor, std::string_view words,
                 std::string_view attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor,
                     attributes, words);
}

std::string marker(double x, double y, std::string_view colour, bool isLowerBound) {
  if (isLowerBound) {
    return fmt::format(
        "<path class='stopped' d='M{:.1f} {:.1f}m0 -7l6 11h-12z' fill='white' "
        "stroke='{}'/>\n",
        x, y, colour);
  }
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5' fill='{}'/>\n", x, y, colour);
}

std::string grid(const Axis& across, const Axis& up) {
  std::string lines;
  std::string labels;
  for (const double tick : across.ticks()) {
    lines += fmt::format("M{:.1f} {}V{}", across.place(tick), kTop, kBottom);
    labels += text(across.place(tick), kBottom + 20, "middle", fmt::format("{:g}", tick));
  }
  for (const double tick : up.ticks()) {
    lines += fmt::format("M{} {:.1f}H{}", kLeft, up.place(tick), kRight);
    labels += text(kLeft - 10, up.place(tick) + 4, "end", fmt::format("{:g}", tick));
  }
  return fmt::format("<path d='{}' stroke='#ddd'/>\n{}", lines, labels);
}

std::string draw(const Series& series, const Axis& across, const Axis& up, double legendY) {
  const char* const colour = kColours.at(series.colour % kColours.size());
  std::string line;
  std::string ranges;
  std::string markers;
  for (const Point& point : series.points) {
    const double x = across.place(point.x);
    const double y = up.place(point.y.median);
    line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', x, y);
    ranges += fmt::format("M{0:.1f} {1:.1f}m-4 0h8m-4 0V{2:.1f}m-4 0h8", x,
                          up.place(point.y.minimum), up.place(point.y.maximum));
    markers += marker(x, y, colour, point.isLowerBound);
  }
  line += fmt::format("M{} {}h32", kLegendLeft, legendY);
  return fmt::format(
      "<g class='series'>\n"
      "<path d='{0}' fill='none' stroke='{2}' stroke-width='2' stroke-dasharray='{3}'/>\n"
      "<path d='{1}' fill='none' stroke='{2}'/>\n{4}{5}</g>\n",
      line, ranges, colour, kDashes.at(series.dashes % kDashes.size()), markers,
      text(kLegendLeft + 40, legendY + 4, "start", series.name));
}

}  // namespace

std::string plot(const Sweep& sweep, const Quantity& quantity) {
  const Settings& first = sweep.cells.front().settings;
  const bool bySize = std::ranges::any_of(
      sweep.cells, [&first](const Cell& cell) { return cell.settings.size != first.size; });
  const std::vector<Series> all = seriesOf(sweep, quantity, bySize);
  std::vector<double> xs;
  std::vector<double> ys;
  bool anyStopped = false;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.y.minimum, point.y.maximum});
      anyStopped = anyStopped || point.isLowerBound;
    }
  }
  const std::optional<Model>& model = sweep.model();
  const Axis across =
      model && !bySize ? Axis::doubling(xs, kLeft, kRight) : Axis(xs, true, kLeft, kRight);
  const Axis up(ys, quantity.isWhole, kBottom, kTop);

  const char* const xLabel = bySize ? "size N" : sweep.nameOfWidth();
  const std::string title = fmt::format("{}: {} against {}{}", sweep.workload.name, quantity.label,
                                        xLabel, model ? ", in a model" : "");
  std::string body = text(kLeft, 28, "start", title, " font-size='17' font-weight='bold'");
  body += text(
      kLeft, 48, "start",
      fmt::format("Median and range (runs at each point: {})", sweep.cells.front().runs.size()));
  body += grid(across, up);
  body += text((kLeft + kRight) / 2, kBottom + 44, "middle", xLabel);
  body += text(-(kTop + kBottom) / 2, 24, "middle", quantity.label, " transform='rotate(-90)'");
  double legendY = kTop + 6;
  for (const Series& series : all) {
    body += draw(series, across, up, legendY);
    legendY += kLegendPitch;
  }
  if (anyStopped) {
    body += marker(kLegendLeft + 16, legendY, "black", true);
    body += text(kLegendLeft + 40, legendY + 4, "start", "at least: a run was stopped");
    body += text(kLegendLeft + 40, legendY + 20, "start",
                 fmt::format("at {} threads", first.threadLimit));
  }
  double height = std::max(kBottom + 60, legendY + 40);
  if (model) {
    body += text(20, height + 6, "start", labelOf(model->parameters), " font-size='10'");
    height += 20;
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='{0}' viewBox='0 0 820 {0}' "
      "font-family='sans-serif' font-size='13'>\n<title>{1}</title>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
      height, title, body);
}

}  // namespace fjlab
