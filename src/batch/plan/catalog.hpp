// Every series of a batch, numbered in input order, without its values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "batch/plan/inputs.hpp"
#include "emmsp/input.hpp"
#include "io/read.hpp"

namespace emmsp::batch {

class Ranks;

class Catalog {
 public:
  /// All ranks call this. Each hashes some of the files and surveys them (lists their series), and
  /// they exchange the results.
  Catalog(Ranks& ranks, const std::vector<std::string>& paths, const std::string& output_folder,
          const std::vector<std::string>& side_files, const io::ReadOptions& options);

  [[nodiscard]] const std::vector<InputFile>& inputs() const { return inputs_; }
  [[nodiscard]] std::size_t size() const { return firsts_.back(); }

  /// The number of an input's first series.
  [[nodiscard]] std::size_t first_of(std::size_t input) const { return firsts_[input]; }
  [[nodiscard]] std::size_t input_of(std::size_t series) const;
  [[nodiscard]] std::uint64_t rows(std::size_t series) const;

  /// A rough estimate of the work to forecast a series. Only ratios between costs mean anything.
  [[nodiscard]] std::uint64_t cost(std::size_t series, Model model) const;
  [[nodiscard]] std::vector<std::uint64_t> costs(std::span<const std::size_t> series,
                                                 Model model) const;

  /// Reads the series at ascending positions of one input. Throws Error if the file has changed
  /// since its survey.
  [[nodiscard]] io::Data read(std::size_t input, const std::vector<std::size_t>& positions) const;

 private:
  io::ReadOptions options_;
  std::vector<InputFile> inputs_;
  std::vector<std::size_t> firsts_{0};
};

}  // namespace emmsp::batch
