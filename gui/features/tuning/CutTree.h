#pragma once

#include "engine/tuning/VariedCut.h"
#include "gui/model/CutState.h"

#include <QTreeWidget>

namespace tracklens::gui {

/// Every parameter by stage, each with a tick and a range.
class CutTree : public QTreeWidget {
public:
    CutTree();

    /// Lists the cuts anew, and ticks those of the quality stage that are single numbers.
    void fill(const Parameters& parameters, const Detector& detector);
    /// Moves the ranges that the user has not edited to around these values.
    void suggestRanges(const Parameters& parameters, const Detector& detector);
    /// Marks the cuts that CMSSW lacks, and turns them off if the cuts keep to it.
    void markCuts(const CutState& cuts);

    /// Those that are ticked and not turned off. Throws Error for a range that cannot be used.
    std::vector<VariedCut> cuts(const Parameters& parameters, const Detector& detector) const;
    void setCuts(std::span<const VariedCut> cuts);

private:
    struct Row {
        QTreeWidgetItem* item = nullptr;
        VariedCut suggested;
    };

    void addRows(QTreeWidgetItem* stage, const ParameterSpec& spec, const Parameters& parameters,
                 const Detector& detector);

    std::vector<Row> m_rows;
};

/// The layers of a pair, a layer's name, or a coefficient's number.
std::string elementName(const ParameterSpec& spec, const Detector& detector, Index element);

} // namespace tracklens::gui
