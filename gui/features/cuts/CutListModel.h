#pragma once

#include "gui/model/AppState.h"

#include <QAbstractTableModel>

namespace tracklens::gui {

/// The elements of a per-layer or per-pair parameter, one a row.
class CutListModel : public QAbstractTableModel {
    Q_OBJECT

public:
    CutListModel(const ParameterSpec& spec, AppState& state, QObject* parent);

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : std::ssize(m_values); }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 1; }
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void refused(const QString& why);

private:
    void refresh();

    const ParameterSpec& m_spec;
    AppState& m_state;
    std::shared_ptr<const Detector> m_detector;
    ParameterValue m_values;
    ParameterValue m_preset;
};

} // namespace tracklens::gui
