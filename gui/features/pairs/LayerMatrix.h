#pragma once

#include "engine/analysis/explain/CutFlow.h"
#include "gui/model/ElementState.h"

#include <QWidget>

#include <map>

namespace tracklens::gui {

/// The layer pairs, with the inner layers as rows and the outer ones as columns; the diagonal stands for the layers
/// themselves. It shows one side of the detector, which stands for both while the mirrors are tied.
class LayerMatrix : public QWidget {
public:
    /// A pair, a layer, or two layers that lose particles because they are no pair.
    struct Tile {
        ParameterShape shape = ParameterShape::PerPair;
        Index element = noIndex;
        Index inner = 0;
        Index outer = 0;
        QString name;
        CutFlow losses = {}; ///< with those of a tied mirror
        int part = 0;        ///< several listings of two layers share their place
        int parts = 1;
    };

    explicit LayerMatrix(ElementState& elements);

    /// By the name of the pair or layer.
    void setLosses(std::map<std::string, CutFlow> losses);
    /// The tiles give this cut's values, and are coloured by what it alone loses. Null for the particles lost.
    void setCut(const ParameterSpec* spec);
    /// −1 or +1: that of the pair or layer that was chosen last, until it is set.
    int side() const { return m_side; }
    void setSide(int side);

    const std::vector<Tile>& tiles() const { return m_tiles; }
    QRect rectOf(const Tile& tile) const;
    std::size_t lossOf(const Tile& tile) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void arrange();
    void addLackingPairs();
    CutFlow lossesAt(const std::string& name) const;
    QString layerLabel(Index layer) const;
    QFont smallFont() const;
    /// Where the tiles begin, and whether the names of the columns stand upright.
    std::pair<QPoint, bool> corner() const;
    const Tile* tileAt(QPoint point) const;
    bool isChosen(const Tile& tile) const;
    bool differsFromPreset(const Tile& tile) const;
    QString textOf(const Tile& tile) const;
    QString toolTipOf(const Tile& tile) const;
    void paintNames(QPainter& painter) const;
    void paintTile(QPainter& painter, const Tile& tile, std::size_t mostLost) const;

    ElementState& m_elements;
    AppState& m_state;
    std::shared_ptr<const Detector> m_detector;
    std::map<std::string, CutFlow> m_losses;
    const ParameterSpec* m_cut = nullptr;
    int m_side = 1;
    ParameterShape m_lastChosen = ParameterShape::PerPair;
    std::vector<Index> m_layers; ///< of the rows, and of the columns
    std::vector<Tile> m_tiles;
};

} // namespace tracklens::gui
