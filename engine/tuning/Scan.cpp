#include "engine/tuning/Scan.h"

#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens {

Scan planScan(std::vector<VariedCut> cuts, std::size_t steps) {
    validate(cuts);
    if (cuts.size() > 2)
        throw Error(concat("a scan sweeps one or two cuts, not ", cuts.size(),
                           "; of a list, name one element as KEY[3], or all together as KEY[*]"));
    if (steps < 2 || steps > maxScanSteps)
        throw Error(concat("a scan takes from 2 to ", maxScanSteps, " steps, not ", steps));
    Scan scan{std::move(cuts), {}, {ScanPoint{}}};
    for (const VariedCut& cut : scan.cuts) {
        CutValues& axis = scan.axes.emplace_back();
        for (std::size_t step = 0; step < steps; ++step)
            axis.push_back(cut.valueAt(static_cast<double>(step) / (steps - 1)));
        axis.erase(std::ranges::unique(axis).begin(), axis.end());
        std::vector<ScanPoint> points;
        for (const double value : axis) {
            for (const ScanPoint& point : scan.points)
                points.emplace_back(point).values.push_back(value);
        }
        scan.points = std::move(points);
    }
    return scan;
}

void runScan(Scan& scan, TrialRunner& runner, const std::stop_token& stop, const std::function<void()>& progress) {
    std::vector<CutValues> trials;
    trials.reserve(scan.points.size());
    for (const ScanPoint& point : scan.points)
        trials.push_back(point.values);
    const std::vector<std::size_t> order = cacheOrder(scan.cuts, trials);
    const std::size_t batchSize = std::clamp<std::size_t>(order.size() / 8, 4, 64);
    while (scan.measured < order.size()) {
        std::vector<CutValues> batch;
        for (std::size_t k = scan.measured; k < std::min(scan.measured + batchSize, order.size()); ++k)
            batch.push_back(trials[order[k]]);
        for (Measurement& measurement : runner.measure(batch, stop))
            scan.points[order[scan.measured++]].measurement = std::move(measurement);
        if (progress)
            progress();
    }
}

std::string formatScanCsv(const Scan& scan) {
    std::vector<std::string> fields;
    fields.reserve(scan.cuts.size());
    for (const VariedCut& cut : scan.cuts)
        fields.push_back(cut.name());
    std::string text = csvLine({fields, measurementColumns(), {"failure"}});
    for (const ScanPoint& point : scan.points) {
        if (!point.measurement)
            continue;
        for (std::size_t k = 0; k < fields.size(); ++k)
            fields[k] = scan.cuts[k].formatted(point.values[k]);
        text += csvLine({fields, measurementFields(*point.measurement), {point.measurement->failure}});
    }
    return text;
}

} // namespace tracklens
