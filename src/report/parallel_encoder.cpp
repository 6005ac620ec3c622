// Turning doubles into digits takes longer than a GPU takes to compute them, so threads share it.
#include <algorithm>

#include "report/encoder.hpp"

namespace emmsp::report {
namespace {

class ParallelEncoder final : public Encoder {
 public:
  ParallelEncoder(std::unique_ptr<RowEncoder> encoder, std::size_t width, ParallelFor threads)
      : encoder_(std::move(encoder)), width_(width), threads_(std::move(threads)) {}

  void add(std::span<const Cell> row, std::string& out) override {
    cells_.insert(cells_.end(), row.begin(), row.end());
    for (const Cell& cell : row) texts_ += cell.text;
    if (cells_.size() * sizeof(Cell) + texts_.size() >= block_bytes) encode_block(out);
  }

  void finish(std::string& out) override {
    encode_block(out);
    encoder_->finish(out);
  }

 private:
  static constexpr std::size_t block_bytes = std::size_t{2} << 20;
  static constexpr std::size_t rows_per_part = 128;

  void encode_block(std::string& out) {
    // The cells still view their callers' texts, which are gone. The copies lie in the same order.
    const char* copy = texts_.data();
    for (Cell& cell : cells_) {
      cell.text = {copy, cell.text.size()};
      copy += cell.text.size();
    }

    const std::size_t rows = cells_.size() / width_;
    parts_.resize((rows + rows_per_part - 1) / rows_per_part);
    threads_(parts_.size(), [&](std::size_t part) {
      // Neighbouring strings share a cache line, so each grows on its thread's own stack.
      std::string text = std::move(parts_[part]);
      text.clear();
      for (std::size_t row = part * rows_per_part; row < std::min(rows, (part + 1) * rows_per_part);
           ++row) {
        encoder_->encode(std::span(cells_).subspan(row * width_, width_),
                         row == 0 && !encoder_->has_rows, text);
      }
      parts_[part] = std::move(text);
    });
    for (const std::string& part : parts_) out += part;
    encoder_->has_rows |= rows > 0;
    cells_.clear();
    texts_.clear();
  }

  std::unique_ptr<RowEncoder> encoder_;
  std::size_t width_;
  ParallelFor threads_;
  std::vector<Cell> cells_;
  std::string texts_;
  std::vector<std::string> parts_;
};

}  // namespace

std::unique_ptr<Encoder> make_parallel_encoder(std::unique_ptr<RowEncoder> encoder,
                                               std::size_t width, ParallelFor threads) {
  return std::make_unique<ParallelEncoder>(std::move(encoder), width, std::move(threads));
}

}  // namespace emmsp::report
