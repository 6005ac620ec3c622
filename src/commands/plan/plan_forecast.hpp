// A forecast whose rows are more than the library's: with scenarios, totals, calendar periods, past
// rows or chances. A report on several series comes from here too, so that it shows these very
// rows.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "commands/actuals.hpp"
#include "commands/plan/plan_rows.hpp"
#include "commands/plan/series_steps.hpp"
#include "commands/runner.hpp"
#include "pages/pages.hpp"
#include "plan/total_sums.hpp"
#include "plan/totals.hpp"

namespace emmsp::commands {

/// What a page shows of a plan, and what each series' forecast said of it.
struct PlanForPage : pages::Plan {
  /// Settings::survey, or without --totals one with the single total that a page leads with.
  std::shared_ptr<const Survey> survey;
  std::vector<Outcome> outcomes;
};

class PlanForecast {
 public:
  /// With `page`, which must have its survey, all that a page needs is collected there.
  explicit PlanForecast(const Settings& settings, PlanForPage* page = nullptr);

  /// Writes the series' rows, and for a whole input those of the totals after them. With no `rows`,
  /// the sink hears of nothing but progress.
  void run(const Runner& runner, RowSink* rows);

  /// Empty sums for the totals. They are about as large as the totals' rows, and stay in memory.
  [[nodiscard]] plan::TotalSums new_sums() const {
    return {(survey_ != nullptr ? survey_ : settings_.survey.get())->hierarchy, offsets_.back(),
            SIZE_MAX};
  }

  /// For a batch's merge, which has the sums from the journals.
  void write_totals(const plan::TotalSums& sums, std::size_t series, RowSink& rows) const;

 private:
  /// A set of rows that is worked out for each series and total. The first is the command's, and
  /// the others are a page's.
  struct View {
    std::vector<plan::Run> runs;
    std::optional<plan::Statistic> statistic;
  };
  enum ViewNumber : std::size_t { of_rows, of_whole, of_earlier, of_steps };

  struct Case;
  struct SeriesResult;

  [[nodiscard]] std::vector<View> views_of(const grid::TimedSeries& source, int steps,
                                           std::span<const int> periods) const;
  [[nodiscard]] bool is_in_totals(const Slice& slice, std::size_t i) const;
  [[nodiscard]] bool is_on_shared_steps(const Slice& slice, std::size_t i) const;
  [[nodiscard]] std::deque<Case> forecast_cases(const Slice& slice) const;
  void work_out(const Slice& slice, std::size_t i, const std::deque<Case>& cases,
                SeriesResult& result) const;
  void finish_case(std::size_t number, std::vector<plan::RowEstimates>& row_sets) const;
  [[nodiscard]] std::vector<plan::RowEstimates> total_of(const plan::Hierarchy::Total& total,
                                                         std::span<const double> sum) const;
  [[nodiscard]] std::vector<SeriesResult> results_of(const Slice& slice,
                                                     const std::deque<Case>& cases) const;
  [[nodiscard]] std::size_t bytes_each() const;
  void write_series(const Slice& slice, std::span<const SeriesResult> results, RowSink& rows) const;

  // These are in plan_for_page.cpp.
  void add_page_views(const plan::StepAxis& axis, int steps, std::span<const int> periods,
                      std::vector<View>& views) const;
  /// A page's figure for the whole horizon is made of the rows' own.
  void make_whole_of_rows(std::size_t number, std::vector<plan::RowEstimates>& row_sets) const;
  [[nodiscard]] pages::PlanNode node_of(std::string id, std::vector<plan::RowEstimates> row_sets,
                                        bool keeps_rows) const;
  void keep_totals(const plan::TotalSums& sums);

  const Settings& settings_;
  PlanForPage* page_;
  const Survey* survey_;  ///< Null without totals.
  PlanRows writer_;
  std::size_t cases_;
  plan::Statistic whole_statistic_;
  std::optional<Actuals> actuals_;
  std::vector<View> shared_views_;
  std::vector<plan::ContributionLayout> layouts_;
  std::vector<std::size_t> offsets_{0};  ///< Where each layout starts in a contribution.
};

}  // namespace emmsp::commands
