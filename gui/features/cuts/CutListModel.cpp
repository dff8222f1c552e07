#include "gui/features/cuts/CutListModel.h"

#include "engine/config/ParameterAccess.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QLocale>

namespace tracklens::gui {

CutListModel::CutListModel(const ParameterSpec& spec, AppState& state, QObject* parent)
    : QAbstractTableModel(parent), m_spec(spec), m_state(state) {
    connect(&state.cuts(), &CutState::changed, this, &CutListModel::refresh);
    refresh();
}

void CutListModel::refresh() {
    if (!m_state.currentEvent())
        return;
    const bool otherRows = m_detector != m_state.currentEvent()->detector;
    const ParameterValue values = m_spec.get(m_state.settings().parameters);
    const ParameterValue preset = m_spec.get(m_state.cuts().values().preset);
    if (!otherRows && values == m_values && preset == m_preset)
        return;
    if (otherRows)
        beginResetModel();
    m_detector = m_state.currentEvent()->detector;
    m_values = values;
    m_preset = preset;
    if (otherRows)
        endResetModel();
    else
        emit dataChanged(index(0, 0), index(rowCount({}) - 1, 0));
}

Qt::ItemFlags CutListModel::flags(const QModelIndex& index) const {
    return index.isValid() ? QAbstractTableModel::flags(index) | Qt::ItemIsEditable : Qt::NoItemFlags;
}

QVariant CutListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const double value = m_values[index.row()];
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return QString::number(value, 'f', QLocale::FloatingPointShortest);
    if (role == Qt::ForegroundRole && value != m_preset[index.row()])
        return Theme::current().changed;
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    return {};
}

QVariant CutListModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Horizontal)
        return m_spec.unit.empty() ? "value" : toQString(m_spec.unit);
    if (section < 0 || section >= rowCount({}))
        return {};
    return toQString(m_spec.shape == ParameterShape::PerPair ? pairName(*m_detector, section)
                                                             : m_detector->layers[section].name);
}

bool CutListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (!index.isValid() || role != Qt::EditRole)
        return false;
    try {
        Parameters parameters = m_state.settings().parameters;
        setParameter(parameters, std::string(m_spec.key) + '[' + std::to_string(index.row()) + ']',
                     parsableNumber(value.toString()).toStdString());
        m_state.cuts().changeParameter(m_spec, m_spec.get(parameters));
        return true;
    } catch (const Error& error) {
        emit refused(toQString(error.what()));
        return false;
    }
}

} // namespace tracklens::gui
