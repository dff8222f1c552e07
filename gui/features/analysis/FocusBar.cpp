#include "gui/features/analysis/FocusBar.h"

#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

namespace tracklens::gui {

QWidget* makeFocusBar(Model& model, Panels& panels) {
    auto* bar = new QWidget;
    auto* line = new QHBoxLayout(bar);
    line->setContentsMargins(8, 0, 4, 0);
    line->setSpacing(4);
    QLabel* text = makeLabel();
    text->setObjectName("focus text");
    text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    line->addWidget(text, 1);
    const auto add = [&](const char* name, const QString& label, const std::function<void()>& act) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(label);
        QObject::connect(button, &QToolButton::clicked, bar, act);
        line->addWidget(button);
        return button;
    };
    add("focus rows", "List them", [&model] { emit model.tables.tableWanted(model.scene.options().filterTable); });
    QToolButton* causes = add("focus causes", "Causes of loss", [&panels] { panels.showTab("cut flow"); });
    add("focus clear", "Clear", [&model] { model.tables.setFocus({}, {}); });
    keepUpdated(model.tables, &TableState::changed, *bar, [=, &model] {
        const SceneOptions& options = model.scene.options();
        // Without the tabs, the view's own line says so.
        text->setText(
            QString("Only the %1 with  %2").arg(toQString(tableName(options.filterTable)), toQString(options.filter)));
        text->setToolTip(plainToolTip(text->text()));
        causes->setVisible(options.filterTable == TableKind::Particles);
        if (bar->parentWidget())
            bar->setVisible(!options.filter.empty() && model.views.areTabsShown());
    });
    bar->hide();
    return bar;
}

} // namespace tracklens::gui
