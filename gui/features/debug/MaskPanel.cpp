#include "gui/features/debug/MaskPanel.h"

#include "gui/widgets/RichText.h"
#include "gui/widgets/Widgets.h"
#include "render/Shapes.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QToolButton>
#include <QUrl>

#include <map>
#include <set>

namespace tracklens::gui {
namespace {

constexpr int mostRowsShown = 3;

QString titleOf(const Mask& mask, const Event& event) {
    const QString owner = toQString(mask.owner);
    if (mask.kind == MaskKind::Layer)
        return "layer " + owner;
    if (mask.kind == MaskKind::Modules)
        return QString("modules %1 to %2 of ").arg(mask.id).arg(mask.lastId) + owner;
    if (mask.kind > MaskKind::Modules)
        return (mask.kind == MaskKind::Shift ? "shift of " : "region of ") + owner + " (" +
               toQString(maskText(mask)).section(u':', -1) + (mask.kind == MaskKind::Shift ? " cm)" : ")");
    if (mask.kind == MaskKind::Module)
        return "module " + QString::number(mask.id) + " of " + owner;
    return "hit " + QString::number(mask.id) + (mask.owner.empty() || mask.owner == event.name ? "" : " of " + owner);
}

QString hitsText(std::size_t count) {
    return countText(count) + (count == 1 ? " hit" : " hits");
}

struct MaskOrder {
    bool operator()(const Mask& a, const Mask& b) const {
        return std::tie(a.kind, a.id, a.owner) < std::tie(b.kind, b.id, b.owner);
    }
};
using MaskSet = std::set<Mask, MaskOrder>;

/// A hit's mask as the command line may give it, naming no event. Any other stays as it is.
Mask forEveryEvent(const Mask& mask) {
    return mask.kind == MaskKind::Hit ? Mask{mask.kind, {}, mask.id} : mask;
}

bool covers(const MaskSet& known, const Mask& mask) {
    return known.contains(mask) || known.contains(forEveryEvent(mask));
}

/// For the mask of each module and layer that has hits.
std::map<Mask, std::size_t, MaskOrder> hitCountsOf(const Event& event) {
    std::map<Mask, std::size_t, MaskOrder> counts;
    const auto& hits = withoutMasks(event).hits;
    for (Index hit = 0; hit < hits.size(); ++hit) {
        if (hits[hit].layer == noLayer)
            continue;
        ++counts[maskAround(event, hit, MaskKind::Layer)];
        if (hits[hit].module != noIndex)
            ++counts[maskAround(event, hit, MaskKind::Module)];
    }
    return counts;
}

} // namespace

MaskPanel::MaskPanel(AppState& state) : m_state(state), m_title(makeLabel({}, "changed")), m_list(new QListWidget) {
    setObjectName("masks");
    m_list->setObjectName("mask list");
    m_list->setAccessibleName("Masks");
    m_list->setUniformItemSizes(true);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* header = new QHBoxLayout;
    header->addWidget(m_title, 1);
    const auto addButton = [&](const QString& text, const QString& name, void (MaskPanel::*act)()) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setObjectName(name);
        connect(button, &QToolButton::clicked, this, act);
        header->addWidget(button);
        return button;
    };
    QToolButton* unmask = addButton("Unmask", "unmask chosen", &MaskPanel::unmaskChosen);
    addButton("Unmask all", "unmask all", &MaskPanel::unmaskAll);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(7, 0, 7, 2);
    layout->setSpacing(2);
    layout->addLayout(header);
    layout->addWidget(m_list);
    connect(m_list, &QListWidget::itemSelectionChanged, unmask,
            [this, unmask] { unmask->setEnabled(!m_list->selectedItems().isEmpty()); });
    connect(&state.events(), &EventState::changed, this, &MaskPanel::refresh);
    hide();
}

void MaskPanel::refresh() {
    m_list->clear();
    setVisible(!m_state.cuts().masks().empty());
    if (m_state.cuts().masks().empty())
        return;
    const Event& event = *m_state.currentEvent();
    auto hitCounts = hitCountsOf(event);
    for (const Mask& mask : m_state.cuts().masks()) {
        QString text = titleOf(mask, event);
        text[0] = text[0].toUpper();
        const std::size_t count = mask.kind > MaskKind::Layer ? hitsUnder(mask, event).size() : hitCounts[mask];
        auto* item = new QListWidgetItem(mask.kind == MaskKind::Hit ? text : text + ": " + hitsText(count), m_list);
        item->setToolTip(plainToolTip("--mask " + toQString(maskText(mask))));
    }
    std::size_t masked = 0;
    for (Index hit = 0; hit < event.hits.size(); ++hit)
        masked += isMasked(event, hit);
    m_title->setText(masked == 0 && m_state.cuts().masks().back().kind == MaskKind::Shift
                         ? "Shifted"
                         : hitsText(masked) + " masked");
    m_list->setCurrentRow(m_list->count() - 1);
    m_list->setFixedHeight(std::min(m_list->count(), mostRowsShown) * m_list->sizeHintForRow(0) +
                           2 * m_list->frameWidth());
}

std::vector<Mask> MaskPanel::masksAroundSelection(MaskKind kind) const {
    const Snapshot& snapshot = m_state.snapshot();
    std::vector<Mask> masks;
    MaskSet seen;
    const auto add = [&](const Mask& mask) {
        if (seen.insert(mask).second)
            masks.push_back(mask);
    };
    for (const ObjectRef& object : m_state.selection().objects()) {
        const Event& event = withoutMasks(*snapshot.event);
        if (object.kind == ObjectKind::Module && kind != MaskKind::Hit) {
            if (const Module& module = (*event.modules)[object.index]; module.layer != noLayer)
                add({kind, event.detector->layers[module.layer].name, kind == MaskKind::Module ? module.moduleId : 0});
            continue;
        }
        for (const Index hit : hitsOf(snapshot, object)) {
            if (event.hits[hit].layer != noLayer && (kind != MaskKind::Module || event.hits[hit].module != noIndex))
                add(maskAround(event, hit, kind));
        }
    }
    return masks;
}

bool MaskPanel::hasAll(const std::vector<Mask>& masks) const {
    const MaskSet known(m_state.cuts().masks().begin(), m_state.cuts().masks().end());
    return std::ranges::all_of(masks, [&](const Mask& mask) { return covers(known, mask); });
}

void MaskPanel::toggle(const std::vector<Mask>& masks) {
    // The selection may still be that of the event before.
    if (masks.empty() || m_state.snapshot().event->detector != m_state.currentEvent()->detector)
        return;
    const bool unmasks = hasAll(masks);
    std::vector<Mask> after = m_state.cuts().masks();
    if (unmasks) {
        MaskSet lifted(masks.begin(), masks.end());
        std::ranges::transform(masks, std::inserter(lifted, lifted.end()), forEveryEvent);
        std::erase_if(after, [&](const Mask& mask) { return lifted.contains(mask); });
    } else {
        const MaskSet known(after.begin(), after.end());
        std::ranges::copy_if(masks, std::back_inserter(after), [&](const Mask& mask) { return !covers(known, mask); });
    }
    // A menu of layers may stay open while an event of another detector arrives.
    m_state.attempt([&] { m_state.cuts().changeMasks(after, unmasks ? "unmasking" : "masking"); });
}

void MaskPanel::unmaskAll() {
    m_state.cuts().changeMasks({}, "unmasking");
}

void MaskPanel::unmaskChosen() {
    std::vector<Mask> kept;
    for (int row = 0; row < m_list->count(); ++row) {
        if (!m_list->item(row)->isSelected())
            kept.push_back(m_state.cuts().masks()[row]);
    }
    m_state.cuts().changeMasks(kept, "unmasking");
}

QString MaskPanel::html() const {
    const std::vector<ObjectRef>& objects = m_state.selection().objects();
    if (objects.size() != 1 || (objects[0].kind != ObjectKind::Hit && objects[0].kind != ObjectKind::Module))
        return {};
    std::array<QStringList, 2> links; // to mask, and to unmask
    for (const MaskKind kind : {MaskKind::Hit, MaskKind::Module, MaskKind::Layer}) {
        const std::vector<Mask> masks = masksAroundSelection(kind);
        if (!masks.empty() && (kind != MaskKind::Hit || objects[0].kind == ObjectKind::Hit))
            links[hasAll(masks)] << rich::link(
                "mask:" + QString::number(static_cast<int>(kind)),
                std::array{"the hit", "the module", "the layer"}[static_cast<int>(kind)]);
    }
    if (!links[1].isEmpty())
        return rich::paragraph("<b>" + rich::tinted("Masked.", Theme::current().changed) + "</b> Unmask " +
                               links[1].join(", "));
    return links[0].isEmpty() ? "" : rich::paragraph(rich::muted("Mask ") + links[0].join(rich::muted(", ")));
}

void MaskPanel::followLink(const QUrl& url) {
    if (url.scheme() == "mask")
        toggle(masksAroundSelection(static_cast<MaskKind>(url.path().toInt())));
}

} // namespace tracklens::gui
