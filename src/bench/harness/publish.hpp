// Prints findings with the machine's description.
#pragma once

#include <functional>
#include <string>

#include "bench/harness/findings.hpp"
#include "device/runtime.hpp"
#include "report/destination.hpp"

namespace emmsp::bench {

/// A table shows the question, each section and the verdict. CSV and JSON hold all the sections'
/// rows under one set of columns, with `section` first and the machine's description last.
void write_findings(const Findings& findings, const device::Description& machine,
                    report::Format format, report::Sink& sink);

std::string findings_page(const Findings& findings, const device::Description& machine);

/// Opens the outputs, runs `benchmark` and writes what it found. Notes go to standard error, and
/// with CSV or JSON so does the verdict.
void publish(const report::Destination& destination, const std::function<Findings()>& benchmark);

}  // namespace emmsp::bench
