// The files of a folder that is one Parquet table, as Spark, Dask, pandas and polars write it.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace emmsp::io {

/// Their paths, in the order of their names with any numbers by value. Names that start with a dot
/// or an underscore are the writers' own records. Empty unless all the others are Parquet files.
std::vector<std::string> parquet_parts(const std::string& folder);

/// Those of a folder, or else the path itself.
std::vector<std::string> files_of_table(const std::string& path);

/// Whether a folder's names show that its files are parts of one table, and not a table each.
bool is_parquet_table(const std::string& folder);

/// The columns and their cells that folders such as store=north give to a part in them.
std::vector<std::pair<std::string, std::string>> partition_keys(const std::string& folder,
                                                                const std::string& part);

}  // namespace emmsp::io
