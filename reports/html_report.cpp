// Renders the Mustache template page.html. Mustache escapes every value.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <kainjow/mustache.hpp>

#include "reports/provenance.hpp"
#include "reports/report_formats.hpp"
#include "reports/result_plots.hpp"
#include "reports/text_report.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

namespace plumbline::reports {
namespace {

using Data = kainjow::mustache::data;
using properties::CheckResult;
using properties::Verdict;

constexpr std::size_t color_count = 8;  // The number of CSS classes c0, c1, ... in page.html.

Data make_object(std::initializer_list<std::pair<const char*, std::string_view>> texts) {
  Data data;
  for (const auto& [key, text] : texts) data.set(key, sanitize_text(text));
  return data;
}

template <class Items, class Convert>
Data make_list(const Items& items, Convert convert) {
  Data data(Data::type::list);
  for (const auto& item : items) data.push_back(convert(item));
  return data;
}

Data make_text_data(const std::string& text) { return make_object({{"text", text}}); }

Data make_tick_data(const Tick& tick) {
  return make_object({{"position", fmt::format("{:.1f}", tick.position)}, {"text", tick.label}});
}

Data make_plot_data(const Plot& plot) {
  const PlotLayout layout = compute_layout(plot);
  Data data = make_object({{"title", plot.title}, {"x_label", plot.x.label}, {"y_label", plot.y.label}});
  data.set("x_ticks", make_list(layout.x_ticks, make_tick_data));
  data.set("y_ticks", make_list(layout.y_ticks, make_tick_data));
  data.set("series", make_list(plot.series, [&](const Series& series) {
             constexpr std::array shapes{"line", "dashes", "dots", "boxes"};
             Data item = make_object({{"label", series.label},
                                      {"shape", shapes.at(static_cast<std::size_t>(series.shape))},
                                      {"color", std::to_string(series.color % color_count)},
                                      {"path", layout.paths[&series - plot.series.data()]}});
             item.set("in_legend", Data(!series.label.empty() && !series.points.empty()));
             return item;
           }));
  return data;
}

Data make_plot_list(const std::optional<Plot>& plot) {
  return make_list(plot ? std::vector{*plot} : std::vector<Plot>{}, make_plot_data);
}

/// The bar is logarithmic, from a ratio of 1e-4 to 1e2.
double compute_bar_percent(double ratio) { return 100 * std::clamp((std::log10(ratio) + 4) / 6, 0.0, 1.0); }

template <class Status>
std::string get_css_class(Status status, const KernelResult& result) {
  return std::string(status == Status::pass && result.is_simulated() ? "simulated" : get_enum_name(status));
}

Data make_check_data(const CheckResult& check_result, const KernelResult& result) {
  const bool has_ratio = check_result.verdict == Verdict::pass || check_result.verdict == Verdict::fail;
  const std::string_view verdict = get_enum_name(check_result.verdict);
  return make_object(
      {{"check", check_result.check},
       {"style", get_css_class(check_result.verdict, result)},
       {"verdict",
        check_result.is_statistical ? fmt::format("{} (statistical)", verdict) : std::string(verdict)},
       {"ratio", has_ratio ? fmt::format("{:.2g}", check_result.max_error_ratio) : ""},
       {"cell_text", check_result.verdict == Verdict::pass
                         ? fmt::format("{:.2f}", check_result.max_error_ratio)
                         : std::string(has_ratio ? "fail" : "–")},
       {"bar", fmt::format("{:.1f}", has_ratio ? compute_bar_percent(check_result.max_error_ratio) : 0)},
       {"detail", check_result.detail}});
}

Data make_trajectory_list(const std::vector<CheckResult>& check_results) {
  Data trajectories(Data::type::list);
  for (const CheckResult& check_result : check_results) {
    for (const properties::TrajectorySeries& trajectory : check_result.trajectory_series) {
      Data data = make_object(
          {{"scenario", trajectory.scenario}, {"open", trajectories.is_empty_list() ? " open" : ""}});
      data.set("plots", make_list(make_trajectory_plots(trajectory), make_plot_data));
      trajectories.push_back(data);
    }
  }
  return trajectories;
}

std::vector<std::string> list_check_names(const RunResult& run) {
  std::vector<std::string> checks;
  for (const KernelResult& result : run.kernels) {
    for (const CheckResult& check_result : result.suite_result.check_results) {
      if (!std::ranges::contains(checks, check_result.check)) checks.push_back(check_result.check);
    }
  }
  return checks;
}

Data make_kernel_data(const KernelResult& result, const std::vector<std::string>& checks) {
  const std::vector<CheckResult>& check_results = result.suite_result.check_results;
  Data data = make_object({{"name", result.info.name},
                           {"kernel_style", get_css_class(result.get_status(), result)},
                           {"label", format_verdict(result)},
                           {"limits", format_pass_limits(result)},
                           {"device", result.info.device},
                           {"cause", format_cause(result)},
                           {"evidence", format_failure_details(result)}});
  data.set("passed", Data(result.has_passed()));
  data.set("cells", make_list(checks, [&](const std::string& check) {
             const auto match = std::ranges::find(check_results, check, &CheckResult::check);
             return match == check_results.end() ? make_object({}) : make_check_data(*match, result);
           }));
  data.set("check_results", make_list(check_results, [&](const CheckResult& check_result) {
             return make_check_data(check_result, result);
           }));
  data.set("comparison", make_list(result.comparison_lines, make_text_data));
  data.set("caveats", make_list(list_limitations(result), make_text_data));
  data.set("provenance", make_list(list_provenance(result), [](const auto& entry) {
             return make_object({{"key", entry.key}, {"text", entry.value}});
           }));
  data.set("pair_map", make_plot_list(make_pair_map_plot(result)));
  data.set("trajectories", make_trajectory_list(check_results));
  return data;
}

std::string read_template(const char* name) {
  return read_file(get_data_directory() / "report" / name, 1U << 20U);
}

}  // namespace

std::string format_html_report(const RunResult& run) {
  const std::vector<std::string> checks = list_check_names(run);
  Data page = make_object({{"heading", format_heading(run)},
                           {"summary", format_summary(run)},
                           {"compiler", get_compiler_version()},
                           {"started", run.start_time}});
  page.set("checks", make_list(checks, make_text_data));
  page.set("kernels", make_list(run.kernels, [&](const KernelResult& result) {
             return make_kernel_data(result, checks);
           }));
  page.set("speed", make_plot_list(make_speed_plot(run)));
  page.set("plot", kainjow::mustache::partial([text = read_template("plot.html")] { return text; }));
  kainjow::mustache::mustache page_template(read_template("page.html"));
  std::string html = page_template.render(page);
  if (!page_template.is_valid())
    throw SystemError("the installed page.html is not a valid template: " + page_template.error_message());
  return html;
}

}  // namespace plumbline::reports
