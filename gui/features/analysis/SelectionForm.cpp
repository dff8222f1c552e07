#include "gui/features/analysis/SelectionForm.h"

#include "gui/model/Text.h"
#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace tracklens::gui {

QWidget* makeSelectionForm(AnalysisState& analysis) {
    auto* form = new QWidget;
    auto* layout = new QFormLayout(form);
    QLabel* refusal = makeLabel({}, "bad");
    refusal->setObjectName("truth refusal");
    const auto addNumber = [&](const char* name, const QString& label, auto member) {
        auto* field = new QLineEdit;
        field->setObjectName(QString("truth ") + name);
        field->setAlignment(Qt::AlignRight);
        layout->addRow(label, field);
        const auto show = [field, member, &analysis] { field->setText(QString::number(member(analysis.selection()))); };
        show();
        QObject::connect(&analysis, &AnalysisState::criteriaChanged, field, show);
        QObject::connect(field, &QLineEdit::editingFinished, &analysis, [=, &analysis] {
            if (!field->isModified())
                return;
            TruthSelection selection = analysis.selection();
            bool isNumber = false;
            if constexpr (std::is_same_v<decltype(member(selection)), int&>)
                member(selection) = field->text().toInt(&isNumber);
            else
                member(selection) = field->text().replace(u',', u'.').toDouble(&isNumber);
            refusal->setText(isNumber ? "" : "“" + label + "” cannot be " + field->text().left(20));
            try {
                if (isNumber)
                    analysis.setSelection(selection);
            } catch (const Error& error) {
                refusal->setText(toQString(error.what()));
            }
            show();
        });
    };
    const auto addHeading = [&](const QString& text) {
        QLabel* heading = makeLabel(text);
        heading->setProperty("role", "title");
        layout->addRow(heading);
    };
    addHeading("Particles that should be found");
    addNumber("minPt", "Least pT (GeV)", [](auto& s) -> auto& { return s.minPt; });
    addNumber("minLayers", "Fewest layers", [](auto& s) -> auto& { return s.minLayers; });
    addNumber("maxProductionRadius", "Largest production radius (cm)",
              [](auto& s) -> auto& { return s.maxProductionRadius; });
    addHeading("Matching");
    addNumber("fraction", "Share of a track's hits to exceed", [](auto& s) -> auto& { return s.match.fraction; });
    addNumber("vertexWindow", "Vertex window (cm)", [](auto& s) -> auto& { return s.vertexWindow; });

    auto* quality = new QComboBox;
    quality->setObjectName("truth minQuality");
    for (const Quality each : allQualities) {
        if (each >= Quality::Loose)
            quality->addItem(toQString(qualityName(each)));
    }
    layout->addRow("Lowest quality", quality);
    refusal->setWordWrap(true);
    refusal->setFixedHeight(3 * form->fontMetrics().lineSpacing());
    layout->addRow(refusal);
    const auto show = [quality, &analysis] {
        quality->setCurrentText(toQString(qualityName(analysis.selection().match.minQuality)));
    };
    show();
    QObject::connect(&analysis, &AnalysisState::criteriaChanged, quality, show);
    QObject::connect(quality, &QComboBox::textActivated, &analysis, [&analysis](const QString& name) {
        TruthSelection selection = analysis.selection();
        selection.match.minQuality = *parseQuality(name.toStdString());
        analysis.setSelection(selection);
    });
    return form;
}

} // namespace tracklens::gui
