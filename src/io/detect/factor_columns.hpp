// Decides how each of a file's factors is read: as numbers or as words, and in which role.
#pragma once

#include "io/detect/columns.hpp"

namespace emmsp::io {

/// Fills in the factors' roles and words.
void describe_factors(const Table& table, const ReadSettings& settings, ColumnRoles& columns);

/// For a file of coming values, which is read before the input says which factors are words. Each
/// value column that has text is also read as a factor of words.
void add_word_readings(const Table& table, const ReadSettings& settings, ColumnRoles& columns);

}  // namespace emmsp::io
