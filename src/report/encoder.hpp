// What differs between the row formats.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "report/rows.hpp"

namespace emmsp::report {

class Encoder {
 public:
  virtual ~Encoder() = default;
  virtual void add(std::span<const Cell> row, std::string& out) = 0;
  virtual void finish(std::string& out) = 0;
};

std::unique_ptr<Encoder> make_table_encoder(const std::vector<std::string>& columns);

}  // namespace emmsp::report
