#include "gui/model/ChangeText.h"

#include "engine/analysis/ListedCuts.h"
#include "engine/analysis/explain/Change.h"
#include "engine/config/ParameterAccess.h"
#include "engine/config/SelectorLayout.h"
#include "engine/model/Error.h"
#include "gui/model/Text.h"

namespace tracklens::gui {

std::vector<ChangeLine> changeLines(const Parameters& before, const Parameters& after, const Detector& detector) {
    constexpr std::ptrdiff_t mostElements = 8;
    std::vector<Change> changes = changesBetween(before, after);
    std::erase_if(changes, [](const Change& change) { return change.spec->shape == ParameterShape::Learned; });
    std::vector<ChangeLine> lines;
    for (const Change& change : changes) {
        const ParameterSpec& spec = *change.spec;
        const QString title = toQString(spec.title);
        const auto count = std::ranges::count(changes, &spec, &Change::spec);
        if (count <= mostElements) {
            const QString place =
                isListed(spec) ? ", " + toQString(elementName(spec.shape, detector, change.element)) : "";
            lines.push_back({&spec, toQString(change.key()), title + place, toQString(change.text())});
        } else if (lines.empty() || lines.back().spec != &spec) {
            lines.push_back({&spec, toQString(spec.key), title,
                             QString("%1 for %2 of %3 %4")
                                 .arg(toQString(spec.key))
                                 .arg(count)
                                 .arg(spec.get(after).size())
                                 .arg(spec.shape == ParameterShape::PerPair ? "layer pairs" : "layers")});
        }
    }
    if (hasOtherSelector(before, after)) {
        const QString now = selectorText(after);
        lines.push_back({&findParameter("useSelector"), "selector", "The selector",
                         now.isEmpty() ? "selector: now none" : "selector: now one " + now});
    }
    return lines;
}

bool hasOtherSelector(const Parameters& a, const Parameters& b) {
    return std::ranges::any_of(parameterTable(), [&](const ParameterSpec& spec) {
        return spec.shape == ParameterShape::Learned && spec.get(a) != spec.get(b);
    });
}

QString selectorText(const Parameters& parameters) {
    try {
        const TrainingSample sample = trainingSampleOf(parameters.selector);
        return QString("trained on events of %1 to %2 hits, at %3 T")
            .arg(countText(std::llround(sample.fewestHits)), countText(std::llround(sample.mostHits)))
            .arg(sample.field, 0, 'g', 3);
    } catch (const Error&) {
        return {};
    }
}

} // namespace tracklens::gui
