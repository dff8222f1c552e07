#include "gui/features/inspector/Descriptions.h"
#include "gui/shell/Shell.h"
#include "gui/widgets/Theme.h"

#include <QScrollBar>
#include <QTextBrowser>

namespace tracklens::gui {
namespace {

/// Describes the selection, with links to what it is connected to. Below the text is the slot "inspector".
class InspectorPanel : public QWidget {
public:
    InspectorPanel(SceneState& scene, Shell& shell);

private:
    void refresh();
    void followLink(const QUrl& url);

    SceneState& m_scene;
    Shell& m_shell;
    QTextBrowser* m_text = new QTextBrowser;
    QToolButton* m_back = makeIconButton("previous", "Back to what was inspected before", "inspector back");
    QString m_html;
    std::size_t m_longestList = shortList;
    std::vector<Anchor> m_anchors; ///< those that m_html describes
    std::vector<std::vector<Anchor>> m_history;
    std::shared_ptr<const Event> m_event;
};

InspectorPanel::InspectorPanel(SceneState& scene, Shell& shell) : m_scene(scene), m_shell(shell) {
    m_text->setObjectName("inspector");
    m_text->setOpenLinks(false);
    m_text->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setStyleSheet("QTextBrowser { background: transparent; }");
    m_text->document()->setDocumentMargin(7);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_text, 1);
    shell.panels().addSlot("inspector", *layout);
    shell.panels().addDock({"inspector", "Inspector", {}, Qt::RightDockWidgetArea}, this, m_back);
    m_back->setEnabled(false);

    AppState& state = scene.state();
    connect(&state.selection(), &SelectionState::changed, this, &InspectorPanel::refresh);
    // Otherwise a new snapshot is on its way, and the page is rewritten then.
    const auto refreshIfIdle = [this, &state] {
        if (!state.isBusy())
            refresh();
    };
    connect(&state.conditions(), &ConditionState::findingsChanged, this, refreshIfIdle);
    connect(&state.conditions(), &ConditionState::surveyChanged, this, refreshIfIdle);
    connect(&scene, &SceneState::optionsChanged, this, &InspectorPanel::refresh);
    connect(&shell, &Shell::inspectorTextChanged, this, &InspectorPanel::refresh);
    connect(m_text, &QTextBrowser::anchorClicked, this, &InspectorPanel::followLink);
    connect(m_text, &QTextBrowser::highlighted, this,
            [this](const QUrl& url) { m_scene.setHovered(linkedObject(url)); });
    connect(m_back, &QToolButton::clicked, this, [this] {
        std::vector<Anchor> anchors = std::move(m_history.back());
        m_history.pop_back();
        m_scene.state().selection().setAnchors(std::move(anchors));
    });
}

void InspectorPanel::refresh() {
    const AppState& state = m_scene.state();
    if (std::exchange(m_event, state.snapshot().event) != state.snapshot().event)
        m_history.clear();
    m_back->setEnabled(!m_history.empty());
    if (!m_event)
        return;
    if (m_anchors != state.selection().anchors())
        m_longestList = shortList;
    QString extra;
    for (const auto& text : m_shell.inspectorTexts)
        extra += text();
    const QString html = "<style>a { text-decoration: none; color: " + Theme::current().accent.name() + "; }</style>" +
                         describeSelection(state, extra, m_longestList);
    if (html == m_html)
        return;
    // While a cut is dragged the page is rewritten, and should stay where it was scrolled to.
    const bool sameSelection = std::exchange(m_anchors, state.selection().anchors()) == state.selection().anchors();
    const int scrolled = sameSelection ? m_text->verticalScrollBar()->value() : 0;
    m_html = html;
    m_text->setHtml(html);
    m_text->verticalScrollBar()->setValue(scrolled);
}

void InspectorPanel::followLink(const QUrl& url) {
    AppState& state = m_scene.state();
    if (const ObjectRef object = linkedObject(url)) {
        m_history.push_back(state.selection().anchors());
        m_scene.setHovered({});
        state.selection().set({object});
    } else if (url.scheme() == "more") {
        m_longestList *= 10;
        refresh();
    } else if (url.scheme() == "cut") {
        emit state.parameterWanted(url.path());
    } else {
        emit m_shell.linkFollowed(url);
    }
}

} // namespace

void addInspector(Model& model, Shell& shell) {
    new InspectorPanel(model.scene, shell);
}

} // namespace tracklens::gui
