#include "gui/features/pairs/LayerMatrix.h"

#include "engine/analysis/tables/Losses.h"
#include "engine/config/PairsInUse.h"
#include "gui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace tracklens::gui {
namespace {

constexpr auto perPair = ParameterShape::PerPair;
constexpr auto perLayer = ParameterShape::PerLayer;

std::string arrowName(const Detector& detector, Index inner, Index outer) {
    return detector.layers[inner].name + " → " + detector.layers[outer].name;
}

QColor blended(const QColor& from, const QColor& to, double fraction) {
    return toQColor(mix(Rgba::fromHex(from.rgb()), Rgba::fromHex(to.rgb()), fraction));
}

} // namespace

LayerMatrix::LayerMatrix(ElementState& elements) : m_elements(elements), m_state(elements.state()) {
    setObjectName("layer matrix");
    setAccessibleName("Matrix of the layer pairs");
    setFocusPolicy(Qt::StrongFocus);
    connect(&elements, &ElementState::changed, this, [this] {
        if (const std::optional<ParameterShape> shape = m_elements.shown()) {
            m_lastChosen = *shape;
            const int side = sideOfElement(*shape, *m_state.currentEvent()->detector, m_elements.chosen(*shape));
            m_side = side == 0 ? m_side : side;
        }
        arrange();
    });
    connect(&m_state.cuts(), &CutState::changed, this, qOverload<>(&QWidget::update));
}

void LayerMatrix::setLosses(std::map<std::string, CutFlow> losses) {
    m_losses = std::move(losses);
    arrange();
}

void LayerMatrix::setCut(const ParameterSpec* spec) {
    m_cut = spec;
    update();
}

void LayerMatrix::setSide(int side) {
    m_side = side;
    arrange();
}

CutFlow LayerMatrix::lossesAt(const std::string& name) const {
    return m_losses.contains(name) ? m_losses.at(name) : CutFlow();
}

void LayerMatrix::arrange() {
    m_tiles.clear();
    m_layers.clear();
    m_detector = m_state.currentEvent() ? m_state.currentEvent()->detector : nullptr;
    if (!m_detector)
        return;
    const Detector& detector = *m_detector;
    const int hiddenSide = m_elements.tiesMirrors() ? -1 : -m_side;
    const auto add = [&](ParameterShape shape, Index element, Index inner, Index outer) {
        const Index mirror = mirrorElement(shape, detector, element);
        const std::string name = elementName(shape, detector, element);
        const std::string other = mirror == noIndex ? name : elementName(shape, detector, mirror);
        Tile& tile = m_tiles.emplace_back(shape, element, inner, outer, toQString(name), lossesAt(name));
        if (other == name || !m_elements.tiesMirrors())
            return;
        tile.name += " and " + toQString(other);
        // The mirror loses to the other end of a window in z.
        for (const CutFlow ofMirror = lossesAt(other); const CutFlow::Row& row : ofMirror.rows()) {
            const auto spec = std::ranges::find(parameterTable(), row.cause, &ParameterSpec::key);
            const bool isOwnCut = spec != parameterTable().end() && spec->shape == shape;
            tile.losses.add(row.stage, isOwnCut ? std::string(mirrorCut(*spec, detector, mirror).key) : row.cause,
                            row.count);
        }
    };
    for (Index pair = 0; pair < detector.pairs.size(); ++pair) {
        if (sideOfElement(perPair, detector, pair) != hiddenSide)
            add(perPair, pair, detector.pairs[pair].inner, detector.pairs[pair].outer);
    }
    for (Tile& tile : m_tiles) {
        const auto isBeside = [&](const Tile& other) { return other.inner == tile.inner && other.outer == tile.outer; };
        tile.part = static_cast<int>(std::count_if(m_tiles.data(), &tile, isBeside));
        tile.parts = static_cast<int>(std::ranges::count_if(m_tiles, isBeside));
    }
    for (Index layer = 0; layer < detector.layers.size(); ++layer) {
        const auto joins = [&](const Tile& tile) { return tile.inner == layer || tile.outer == layer; };
        if (sideOfElement(perLayer, detector, layer) == hiddenSide && std::ranges::none_of(m_tiles, joins))
            continue;
        m_layers.push_back(layer);
        add(perLayer, layer, layer, layer);
    }
    addLackingPairs();
    const int line = QFontMetrics(smallFont()).height();
    const auto count = static_cast<int>(m_layers.size());
    setMinimumSize(corner().first.x() + count * (line + 6), 3 * line + count * (line - 2));
    update();
}

void LayerMatrix::addLackingPairs() {
    const Detector& detector = *m_detector;
    for (const Index inner : m_losses.empty() ? std::vector<Index>() : m_layers) {
        const Index mirrorInner = mirrorLayer(detector, inner);
        for (const Index outer : m_layers) {
            const auto isHere = [&](const Tile& tile) { return tile.inner == inner && tile.outer == outer; };
            if (std::ranges::any_of(m_tiles, isHere))
                continue;
            const std::string name = arrowName(detector, inner, outer);
            const Index mirrorOuter = mirrorLayer(detector, outer);
            CutFlow losses = lossesAt(name);
            if (m_elements.tiesMirrors() && mirrorInner != noIndex && mirrorOuter != noIndex &&
                (mirrorInner != inner || mirrorOuter != outer))
                losses += lossesAt(arrowName(detector, mirrorInner, mirrorOuter));
            if (!losses.rows().empty())
                m_tiles.push_back({perPair, noIndex, inner, outer, toQString(name), losses});
        }
    }
}

QString LayerMatrix::layerLabel(Index layer) const {
    const QString name = toQString(m_detector->layers[layer].name);
    const bool isBoth = m_elements.tiesMirrors() && sideOfElement(perLayer, *m_detector, layer) != 0;
    return isBoth && name.endsWith(u'+') ? name.chopped(1) + "±" : name;
}

QFont LayerMatrix::smallFont() const {
    QFont small = font();
    small.setPixelSize(fontInfo().pixelSize() * (m_layers.size() > 12 ? 8 : 10) / 10);
    return small;
}

std::pair<QPoint, bool> LayerMatrix::corner() const {
    const QFontMetrics metrics(smallFont());
    int widest = metrics.horizontalAdvance("inner");
    for (const Index layer : m_layers)
        widest = std::max(widest, std::min(metrics.horizontalAdvance(layerLabel(layer)), 12 * metrics.height()));
    const int left = widest + 14;
    const bool isUpright = (width() - left) / std::max<int>(static_cast<int>(m_layers.size()), 1) < widest + 2;
    return {{left, (isUpright ? widest : metrics.height()) + 7}, isUpright};
}

QRect LayerMatrix::rectOf(const Tile& tile) const {
    const QPoint origin = corner().first;
    const auto count = static_cast<double>(m_layers.size());
    const int line = fontMetrics().height();
    const double across = std::min((width() - origin.x() - 4) / count, 5.0 * line);
    const double down = std::min((height() - origin.y() - 4) / count, 2.2 * line);
    const auto place = [&](Index layer) {
        return static_cast<double>(std::ranges::find(m_layers, layer) - m_layers.begin());
    };
    const auto x = [&](int part) {
        return origin.x() + qRound(across * (place(tile.outer) + 1.0 * part / tile.parts));
    };
    const auto y = [&](int step) { return origin.y() + qRound(down * (place(tile.inner) + step)); };
    return {QPoint(x(tile.part), y(0)), QPoint(x(tile.part + 1) - 2, y(1) - 2)};
}

const LayerMatrix::Tile* LayerMatrix::tileAt(QPoint point) const {
    const auto found = std::ranges::find_if(
        m_tiles, [&](const Tile& tile) { return rectOf(tile).adjusted(0, 0, 1, 1).contains(point); });
    return found == m_tiles.end() ? nullptr : &*found;
}

std::size_t LayerMatrix::lossOf(const Tile& tile) const {
    if (!m_cut)
        return totalLoss(tile.losses);
    if (tile.element == noIndex || tile.shape != m_cut->shape)
        return 0;
    const ParameterSpec* general = generalCutOf(*m_cut, *m_detector, tile.element);
    std::size_t count = 0;
    for (const CutFlow::Row& row : tile.losses.rows())
        count += row.cause == m_cut->key || (general && row.cause == general->key) ? row.count : 0;
    return count;
}

bool LayerMatrix::isChosen(const Tile& tile) const {
    return tile.element != noIndex && tile.shape == m_lastChosen &&
           (tile.element == m_elements.chosen(tile.shape) || tile.element == m_elements.tiedTo(tile.shape));
}

bool LayerMatrix::differsFromPreset(const Tile& tile) const {
    const Cuts& cuts = m_state.cuts().values();
    const Index mirror = m_elements.tiesMirrors() ? mirrorElement(tile.shape, *m_detector, tile.element) : noIndex;
    return std::ranges::any_of(parameterTable(), [&](const ParameterSpec& spec) {
        if (spec.shape != tile.shape)
            return false;
        const ParameterValue now = spec.get(cuts.settings.parameters);
        const ParameterValue preset = spec.get(cuts.preset);
        return now[tile.element] != preset[tile.element] || (mirror != noIndex && now[mirror] != preset[mirror]);
    });
}

QString LayerMatrix::textOf(const Tile& tile) const {
    if (!m_cut)
        return lossOf(tile) > 0 ? QString::number(lossOf(tile)) : "";
    if (tile.element == noIndex || tile.shape != m_cut->shape)
        return {};
    const double value = limitInForce(m_state.settings().parameters, *m_detector, *m_cut, tile.element);
    if (m_cut->type == ParameterType::Bool)
        return value != 0 ? "yes" : "";
    const std::optional<Interval> reach = reachOfWindow(*m_cut, *m_detector, tile.element);
    if (reach && (m_cut->key.starts_with("min") ? value <= reach->min : value >= reach->max))
        return "open";
    return significantText(value, m_cut->key == "fishboneCuts" ? 7 : 4);
}

QString LayerMatrix::toolTipOf(const Tile& tile) const {
    QStringList lines{tile.name};
    const Parameters& parameters = m_state.settings().parameters;
    if (tile.element == noIndex)
        lines << "The detector has no such pair.";
    else if (tile.shape == perLayer)
        lines << "The cuts on links, paths and twins at this layer";
    else if (!isBuilt(*m_detector, tile.element, parameters))
        lines << "It makes no cells under these cuts.";
    else if (startsTracks(*m_detector, tile.element, parameters))
        lines << "Tracks may start here.";
    if (m_cut && !textOf(tile).isEmpty())
        lines << toQString(keyOf(m_cut->key, tile.element)) + ": " + textOf(tile);
    for (const CutFlow::Row& row : tile.losses.rows())
        lines << countText(row.count) + " lost: " + toQString(row.cause);
    return plainToolTip(lines.join(u'\n'));
}

void LayerMatrix::paintNames(QPainter& painter) const {
    const Theme& theme = Theme::current();
    const auto [origin, isUpright] = corner();
    const auto chosen = std::ranges::find_if(m_tiles, [this](const Tile& tile) { return isChosen(tile); });
    const QRect last = rectOf({.inner = m_layers.back(), .outer = m_layers.back(), .name = {}});
    for (const Index layer : m_layers) {
        const QRect at = rectOf({.inner = layer, .outer = layer, .name = {}});
        const QString name = painter.fontMetrics().elidedText(layerLabel(layer), Qt::ElideMiddle, origin.x() - 13);
        painter.fillRect(QRect(QPoint(at.left(), at.top()), QPoint(last.right(), at.bottom())),
                         blended(theme.window, theme.base, 0.8));
        painter.setPen(chosen != m_tiles.end() && chosen->inner == layer ? theme.accent : theme.muted);
        painter.drawText(QRect(0, at.top() - 4, at.left() - 5, at.height() + 8), Qt::AlignRight | Qt::AlignVCenter,
                         name);
        painter.setPen(chosen != m_tiles.end() && chosen->outer == layer ? theme.accent : theme.muted);
        painter.save();
        painter.translate(at.center().x(), origin.y() - 3);
        painter.rotate(isUpright ? -90 : 0);
        painter.drawText(isUpright ? QRect(0, -20, 400, 40) : QRect(-200, -40, 400, 40),
                         isUpright ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignHCenter | Qt::AlignBottom, name);
        painter.restore();
    }
}

void LayerMatrix::paintTile(QPainter& painter, const Tile& tile, std::size_t mostLost) const {
    const Theme& theme = Theme::current();
    const Parameters& parameters = m_state.settings().parameters;
    const bool isPair = tile.shape == perPair && tile.element != noIndex;
    const bool isActive = tile.shape == perLayer || (isPair && isBuilt(*m_detector, tile.element, parameters));
    const double heat = std::sqrt(static_cast<double>(lossOf(tile)) / static_cast<double>(mostLost));
    const QRectF box = QRectF(rectOf(tile)).adjusted(0.5, 0.5, -0.5, -0.5);
    const double radius = tile.shape == perLayer ? box.height() / 2 : 2;
    const QColor fill = blended(isActive ? theme.border : theme.base, theme.bad, heat);
    const bool isChanged = tile.element != noIndex && differsFromPreset(tile);
    painter.setBrush(fill);
    painter.setPen(isChosen(tile)            ? QPen(theme.accent, 2.5)
                   : isChanged               ? QPen(theme.changed, 1)
                   : isPair && !isActive     ? QPen(theme.muted, 1, Qt::DashLine)
                   : tile.element == noIndex ? QPen(theme.muted, 1, Qt::DotLine)
                                             : QPen(Qt::NoPen));
    painter.drawRoundedRect(box, radius, radius);
    const QColor ink = heat > 0.6 ? theme.base : theme.text;
    if (isPair && isActive && startsTracks(*m_detector, tile.element, parameters)) {
        const QPointF at(box.left() + 1.5, box.center().y());
        painter.setPen(Qt::NoPen);
        painter.setBrush(ink);
        painter.drawPolygon(QPolygonF{at + QPointF(0, -3), at + QPointF(4, 0), at + QPointF(0, 3)});
    }
    painter.setPen(ink);
    painter.drawText(box.adjusted(0, -4, 0, 4), Qt::AlignCenter,
                     painter.fontMetrics().elidedText(textOf(tile), Qt::ElideRight, qRound(box.width())));
}

void LayerMatrix::paintEvent(QPaintEvent*) {
    if (m_layers.empty() || m_detector != m_state.currentEvent()->detector)
        return;
    QPainter painter(this);
    painter.setFont(smallFont());
    paintNames(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    std::size_t mostLost = 5; // so that a single particle is no alarm
    for (const Tile& tile : m_tiles)
        mostLost = std::max(mostLost, lossOf(tile));
    for (const Tile& tile : m_tiles)
        paintTile(painter, tile, mostLost);
}

bool LayerMatrix::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Tile* tile = tileAt(help->pos());
    QToolTip::showText(help->globalPos(), tile ? toolTipOf(*tile) : "", this, tile ? rectOf(*tile) : QRect());
    return true;
}

void LayerMatrix::mousePressEvent(QMouseEvent* event) {
    const Tile* tile = tileAt(event->position().toPoint());
    if (!tile || tile->element == noIndex || (isChosen(*tile) && m_elements.shown()))
        m_elements.stopShowing();
    else
        m_elements.choose(tile->shape, tile->element);
}

/// An arrow goes to the nearest tile in its direction.
void LayerMatrix::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPoint step((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
    const auto from = std::ranges::find_if(m_tiles, [this](const Tile& tile) { return isChosen(tile); });
    if (step.isNull() || from == m_tiles.end())
        return QWidget::keyPressEvent(event);
    std::pair<int, const Tile*> nearest(INT_MAX, nullptr);
    for (const Tile& tile : m_tiles) {
        const QPoint offset = rectOf(tile).center() - rectOf(*from).center();
        const int along = QPoint::dotProduct(offset, step);
        if (along > 2 && tile.element != noIndex)
            nearest = std::min(nearest, {along + 20 * (offset - along * step).manhattanLength(), &tile});
    }
    if (nearest.second)
        m_elements.choose(nearest.second->shape, nearest.second->element);
}

} // namespace tracklens::gui
