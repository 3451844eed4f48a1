// Draws each figure's table as a chart. The tables are the only data in the page.
"use strict";

const style = getComputedStyle(document.documentElement);
const theme = name => style.getPropertyValue(`--${name}`).trim();
const BACKENDS = [ "scalar", "sse", "neon", "avx2", "avx512" ];
const OTHER_COLOURS =
    [ "#7f93b8", "#e0694b", "#3b9c5a", "#b665c2", "#c9a227", "#3aa6d0", "#d1558b", "#7a6a58" ];
const colourOf = (name, index) =>
    BACKENDS.includes(name) ? theme(name) : OTHER_COLOURS[index % OTHER_COLOURS.length];

const shorten = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;
const compact = new Intl.NumberFormat("en", {notation : "compact", maximumSignificantDigits : 3});

function duration(ns) {
    const [scale, unit] = ns >= 1e6 ? [ 1e6, "ms" ] : ns >= 1e3 ? [ 1e3, "µs" ] : [ 1, "ns" ];
    return `${compact.format(ns / scale)} ${unit}`;
}

function readCell(cell) {
    const textOf = tag => cell.querySelector(tag)?.textContent ?? "";
    return {
        y : cell.dataset.y ? +cell.dataset.y : null,
        text : textOf("span"),
        note : textOf("small")
    };
}

function readFigure(figure) {
    const [head, ...body] = figure.querySelector("table").rows;
    return {
        columns : [...head.cells ].slice(1).map(cell => cell.textContent),
        rows : body.map(row => {
            const [label, ...cells] = [...row.cells ].map(readCell);
            return {...label, x : +row.dataset.x, cells};
        }),
        marks : [...figure.querySelectorAll("data") ].map(
            mark => ({x : +mark.value, text : mark.textContent})),
    };
}

const font = weight => `${weight} 11px ${Chart.defaults.font.family}`;

const ruler = document.createElement("canvas").getContext("2d");
function widest(texts) {
    ruler.font = font(400);
    return texts.reduce((most, text) => Math.max(most, ruler.measureText(text).width), 0);
}

const rowLabel = row => [row.text, ...row.note.split(" · ")].map(line => shorten(line, 22));

// Writes each bar's figure at its end.
const barLabels = {
    id : "barLabels",
    afterDatasetsDraw(chart) {
        const {ctx} = chart;
        ctx.save();
        ctx.textBaseline = "middle";
        for (const {index, data : bars} of chart.getSortedVisibleDatasetMetas()) {
            chart.data.datasets[index].cells.forEach((cell, row) => {
                const {x, y} = bars[row];
                ctx.font = font(600);
                ctx.fillStyle = theme("ink");
                ctx.fillText(cell.text, x + 4, y + 0.5);
                const width = ctx.measureText(cell.text).width;
                ctx.font = font(400);
                ctx.fillStyle = theme("faint");
                ctx.fillText(cell.note, x + width + 9, y + 0.5);
            });
        }
        ctx.restore();
    },
};

const uprightMarks = marks => ({
    id : "marks",
    beforeDatasetsDraw({ctx, chartArea, scales}) {
        ctx.save();
        ctx.font = font(600);
        ctx.strokeStyle = ctx.fillStyle = theme("faint");
        ctx.textAlign = "center";
        ctx.setLineDash([ 3, 3 ]);
        for (const mark of marks.filter(({x}) => x >= scales.x.min && x <= scales.x.max)) {
            const x = scales.x.getPixelForValue(mark.x);
            ctx.stroke(new Path2D(`M${x} ${chartArea.top + 12}V${chartArea.bottom}`));
            ctx.fillText(mark.text, x, chartArea.top + 8);
        }
        ctx.restore();
    },
});

function tooltipLine({dataset, dataIndex}) {
    const cell = dataset.cells[dataIndex];
    return `${dataset.label}: ${cell.text} ${cell.note}`;
}

function series(label, index, cells, data) {
    const colour = colourOf(label, index);
    return {
        label : shorten(label, 44),
        cells,
        data,
        borderColor : colour,
        backgroundColor : colour
    };
}

// `sharing` are the tables that share this one's scale.
function bars({columns, rows}, sharing) {
    const cells = sharing.flatMap(({rows}) => rows.flatMap(row => row.cells));
    const datasets = columns.map((name, i) => {
        const column = rows.map(row => row.cells[i]);
        return {
            ...series(name, i, column, column.map(cell => cell.y)),
            borderRadius : 2,
            categoryPercentage : 0.86,
            barPercentage : 0.84,
        };
    });
    const legendLines =
        Math.ceil(columns.length / Math.max(1, Math.floor(320 / (widest(columns) + 24))));
    const labelRoom = widest(cells.map(({text, note}) => `${text} ${note}`));
    const nameRoom = widest(sharing.flatMap(({rows}) => rows.flatMap(rowLabel)));
    return {
        height : 16 + 20 * legendLines + rows.length * Math.max(42, columns.length * 14 + 6),
        type : "bar",
        data : {labels : rows.map(rowLabel), datasets},
        plugins : [ barLabels ],
        options : {
            indexAxis : "y",
            layout : {padding : {right : Math.min(150, labelRoom + 14)}},
            plugins : {tooltip : {callbacks : {title : ([ item ]) => rows[item.dataIndex].text}}},
            scales : {
                x : {display : false, min : 0, max : cells.reduce((a, {y}) => Math.max(a, y), 1)},
                y : {
                    afterFit : axis => axis.width = nameRoom + 14,
                    grid : {display : false},
                    ticks : {autoSkip : false, color : theme("ink")}
                },
            },
        },
    };
}

function lines({columns, rows, marks}, x, y) {
    const datasets = columns.map((name, i) => {
        const present = rows.filter(row => row.cells[i].y !== null);
        const points = present.map(row => ({x : row.x, y : row.cells[i].y, title : row.text}));
        return {
            ...series(name, i, present.map(row => row.cells[i]), points),
            borderWidth : 2,
            pointRadius : rows.length > 40 ? 0 : 2.5,
            clip : 4,
        };
    });
    return {
        height : 220,
        type : "line",
        data : {datasets},
        plugins : [ uprightMarks(marks) ],
        options : {
            interaction : {mode : "nearest", axis : "x", intersect : false},
            plugins : {tooltip : {callbacks : {title : ([ item ]) => item.raw.title}}},
            scales : {x : {grid : {display : false}, ...x}, y},
        },
    };
}

// An axis with a tick at each row, as far as they fit.
function axisOfRows(type, rows, label) {
    return {
        type,
        min : rows[0].x,
        max : rows.at(-1).x,
        afterBuildTicks : axis => axis.ticks = rows.map(({x}) => ({value : x})),
        ticks : {maxRotation : 0, autoSkipPadding : 12, callback : label},
    };
}

function sizes(table) {
    const times = table.rows.flatMap(row => row.cells.map(({y}) => y)).filter(y => y !== null);
    const [min, max] = [ Math.min(...times) / 1.3, Math.max(...times) * 1.6 ];
    const ticks = [];
    for (let decade = 10 ** Math.floor(Math.log10(min)); decade <= max; decade *= 10) {
        ticks.push(...(max / min > 100 ? [ 1 ] : [ 1, 2, 5 ]).map(step => step * decade));
    }
    const x = axisOfRows("logarithmic", table.rows, size => compact.format(size));
    // Room for a cache that lies just outside the sizes that ran.
    const near = table.marks.filter(mark => mark.x > x.min / 8 && mark.x < x.max * 8);
    x.min = Math.min(x.min, ...near.map(mark => mark.x / 1.3));
    x.max = Math.max(x.max, ...near.map(mark => mark.x * 1.3));
    return lines(table, x, {
        type : "logarithmic",
        min,
        max,
        afterBuildTicks : axis => axis.ticks =
            ticks.filter(y => y >= min && y <= max).map(value => ({value})),
        ticks : {callback : duration},
    });
}

// Bars for a few thread counts; for more, a line a case.
function scaling(table, sharing) {
    if (table.columns.length <= 4) {
        return bars(table, sharing);
    }
    const rows = table.columns.map((text, i) => ({
                                       text,
                                       x : parseInt(text.replace(",", "")),
                                       cells : table.rows.map(row => row.cells[i])
                                   }));
    return lines({columns : table.rows.map(row => row.text), rows, marks : []},
                 axisOfRows("linear", rows, threads => threads),
                 {min : 0, ticks : {callback : gain => `${gain}×`}});
}

function commits(table) {
    return lines(table, axisOfRows("linear", table.rows, index => table.rows[index].text),
                 {min : 0, grace : "20%", ticks : {callback : duration}});
}

// Puts a frame in place of the open table, and returns the function that draws in it.
function makeRoom(figure, {height, ...config}) {
    const details = figure.querySelector("details");
    const frame = Object.assign(document.createElement("div"), {className : "chart"});
    const canvas = frame.appendChild(document.createElement("canvas"));
    frame.style.height = `${height}px`;
    canvas.role = "img";
    canvas.ariaLabel = `${figure.querySelector("figcaption").textContent}: a chart of the table`;
    details.before(frame);
    details.open = false;
    return () => new Chart(canvas, config);
}

Object.assign(Chart.defaults, {
    animation : false,
    maintainAspectRatio : false,
    color : theme("faint"),
    borderColor : theme("rule"),
});
Object.assign(Chart.defaults.font,
              {family : getComputedStyle(document.body).fontFamily, size : 11});
Object.assign(Chart.defaults.plugins.legend.labels, {boxWidth : 9, boxHeight : 9, padding : 9});
Chart.defaults.plugins.legend.align = "start";
Chart.defaults.plugins.tooltip.callbacks.label = tooltipLine;

const nav = document.createElement("nav");
const charts = [];
for (const section of document.querySelectorAll("section")) {
    nav.append(
        Object.assign(document.createElement("a"),
                      {href : `#${section.id}`, textContent : section.firstChild.textContent}));
    const figures = [...section.querySelectorAll("figure:not(.table)") ];
    const tables = figures.map(readFigure);
    figures.forEach((figure, i) => {
        const chartOf = {bars, scaling, sizes, history : commits}[figure.className];
        // Ratios to the peers span too wide a range for one scale.
        charts.push(
            makeRoom(figure, chartOf(tables[i], section.id === "peers" ? [ tables[i] ] : tables)));
    });
}
if (nav.childElementCount > 1) {
    document.querySelector("main").before(nav);
}
// Drawn once every frame is in place, so that the page is laid out only once.
charts.forEach(start => start());
