#include "ui/steps/limits_control.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>
#include <algorithm>
#include <numeric>

#include "core/data/text.h"
#include "core/run/plan.h"
#include "core/view/sides.h"
#include "core/view/ticks.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

constexpr double inset = 5;

class LimitsView : public QWidget {
 public:
  LimitsView(Workbench& workbench, std::size_t index, std::array<Parameter, 2> limits, QPushButton* search)
      : workbench_(workbench), index_(index), limits_(std::move(limits)), search_(search) {
    setAccessibleName("Limits");
    setToolTip("Of all that the step gets. Drag a limit.");
    setFixedHeight(84);
    setCursor(Qt::SizeHorCursor);
    connect(search, &QPushButton::clicked, this, [this] { setLimit(0, keyword()); });
    connect(&workbench.document, &Document::inputsChanged, this, [this] {
      asked_.reset();
      findings_.clear();
      found_ = {};
    });
  }

  void refresh(const Step& step) {
    values_ = step.values;
    const Document& document = workbench_.document;
    if (step.enabled && !document.isDragging()) survey(detail::upTo(document.recipe(), index_));
    if (!findings_.empty()) found_ = findings_[std::clamp<int>(document.view().channel, 0, std::ssize(findings_) - 1)];
    search_->setText(titleOf(keyword()) + (isKnown() ? ": " + withUnit(numberText(found_.value, 5), found_.unit) : ""));
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    if (!isKnown()) return;
    QPainter painter(this);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    const double bottom = height() - painter.fontMetrics().height() - 2;
    painter.setPen(themed(colour::muted));
    for (const double tick : ticksIn(axis(), width() / 65)) {
      const double x = positionOf(tick);
      painter.fillRect(QRectF(x, bottom, 1, 3), themed(colour::faint));
      if (x > 16 && x < width() - 16)
        painter.drawText(QRectF(x - 40, bottom + 2, 80, 20), Qt::AlignHCenter, numberText(tick, 6));
    }

    // Heights go by the logarithm, since objects are often a small share of all cells.
    const double tallest = std::log1p(std::ranges::max(found_.scores)), low = handleOf(0), high = handleOf(1);
    QPolygonF outline{QPointF(inset, bottom)};
    for (std::size_t bin = 0; bin < found_.tried.size(); ++bin)
      outline << QPointF(positionOf(found_.tried[bin]),
                         bottom - (bottom - 3) * std::log1p(found_.scores[bin]) / tallest);
    outline << QPointF(width() - inset, bottom);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(themed(colour::muted, 0.35));
    painter.drawPolygon(outline);
    painter.setClipRect(QRectF(QPointF(low, 0), QPointF(std::max(low, high), bottom)));
    painter.setBrush(themed(colour::accent, 0.7));
    painter.drawPolygon(outline);
    painter.setClipping(false);
    painter.setPen(QPen(themed(colour::muted), 1));
    painter.setBrush(themed(QPalette::Window));
    for (const double x : {low, high}) {
      painter.drawLine(QPointF(x, 0), QPointF(x, bottom));
      painter.drawRoundedRect(QRectF(x - 3, bottom / 2 - 8, 6, 16), 2.5, 2.5);
    }
  }

  /// The upper limit is seldom wanted, and so must be taken hold of.
  void mousePressEvent(QMouseEvent* event) override {
    constexpr double reach = 8;
    if (!isKnown() || event->button() != Qt::LeftButton) return;
    const double x = event->position().x();
    held_ = x > handleOf(1) - reach && x > (handleOf(0) + handleOf(1)) / 2 ? 1 : 0;
    workbench_.document.setDragging(true);
    mouseMoveEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (!held_ || !isKnown()) return;
    const auto [first, last] = axis();
    const double share = (event->position().x() - inset) / (width() - 2 * inset),
                 step = roundLength((last - first) / 500);
    if (*held_ == 1 && share >= 1) return setLimit(1, "");
    const double value = std::round(std::lerp(first, last, std::clamp(share, 0., 1.)) / step) * step;
    if (*held_ == 0 ? value <= valueOf(1) : value >= valueOf(0)) setLimit(*held_, toText(value, 9));
  }

  void mouseReleaseEvent(QMouseEvent* /*event*/) override {
    if (std::exchange(held_, std::nullopt)) workbench_.document.setDragging(false);
  }

 private:
  const std::string& keyword() const { return limits_[0].choices.front(); }
  bool isKnown() const { return found_.tried.size() > 1; }
  bool isSet(int limit) const { return values_.contains(limits_[limit].name); }
  Interval axis() const { return {found_.tried.front(), found_.tried.back()}; }

  double positionOf(double value) const {
    return inset + std::clamp((value - axis().low) / (axis().high - axis().low), 0., 1.) * (width() - 2 * inset);
  }
  double handleOf(int limit) const { return positionOf(valueOf(limit)); }

  /// With neither set, the lower one is searched for.
  double valueOf(int limit) const {
    const double open = limit == 0 ? -INFINITY : INFINITY;
    if (!isSet(limit)) return limit == 0 && !isSet(1) ? found_.value : open;
    const std::string& text = values_.at(limits_[limit].name);
    if (text == keyword()) return found_.value;
    if (!text.ends_with('%')) return toNumber(text).value_or(open);
    double left = toNumber(text.substr(0, text.size() - 1)).value_or(0) / 100 *
                  std::accumulate(found_.scores.begin(), found_.scores.end(), 0.);
    std::size_t bin = 0;
    for (; bin + 1 < found_.scores.size() && left > found_.scores[bin]; ++bin) left -= found_.scores[bin];
    return found_.tried[bin];
  }

  void setLimit(int limit, const std::string& text) {
    workbench_.document.edit([&](Edits& edits) {
      auto& values = edits.recipe.steps[index_].values;
      if (limit == 1 && !isSet(0) && !isSet(1) && !text.empty()) values[limits_[0].name] = keyword();
      values[limits_[limit].name] = text;
      if (text.empty()) values.erase(limits_[limit].name);
    });
  }

  /// A mistake in the steps is for the preview to report.
  void survey(Recipe recipe) {
    recipe.steps.back().values = {{limits_[0].name, keyword()}};
    if (std::exchange(asked_, recipe) == recipe) return;
    const auto work = [this, recipe, serial = ++serial_, inputs = workbench_.document.inputs()](
                          Engine& engine, const Job& job, const Send& send) {
      send([this, serial, findings = makePlan(engine, inputs, recipe, job).steps.back().findings] {
        if (serial != serial_) return;
        findings_ = findings;
        found_ = {};
        if (isVisible()) refresh(workbench_.document.recipe().steps[index_]);
      });
    };
    workbench_.jobs.ask(static_cast<Channel>(static_cast<std::size_t>(Channel::histograms) + index_), this, work,
                        [](const QString&) {});
  }

  Workbench& workbench_;
  std::size_t index_;
  std::array<Parameter, 2> limits_;
  QPushButton* search_;
  std::map<std::string, std::string> values_;
  std::optional<Recipe> asked_;
  std::uint64_t serial_ = 0;
  std::vector<Finding> findings_;  ///< One for each channel, unless they share it.
  Finding found_;
  std::optional<int> held_;
};

}  // namespace

std::vector<Parameter> limitsAmong(std::vector<Parameter> parameters) {
  std::erase_if(parameters, [](const Parameter& one) { return one.role != Role::searchable || !one.takesPercent; });
  return parameters;
}

RoleControl makeLimitsControl(Workbench& workbench, std::size_t index, const Parameter& low, const Parameter& high) {
  auto* search = new QPushButton(icon("focus"), titleOf(low.choices.front()));
  search->setAccessibleName(search->text());
  search->setToolTip("Find the lower limit from the histogram");
  auto* view = new LimitsView(workbench, index, {low, high}, search);
  auto* both = new QWidget;
  QVBoxLayout* column = makeColumn(both);
  column->setContentsMargins(0, 2, 6, 2);
  column->addWidget(view);
  column->addWidget(search);
  return {both, [view](const Step& step, const StepOutcome&) { view->refresh(step); }};
}

}  // namespace diptych
