package pylib

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pydata"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pymath"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyos"
	"github.com/mcpscript/mcpscript/engine/internal/star/pytext"
	"github.com/mcpscript/mcpscript/engine/internal/star/pytime"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A module is made when a script first imports it.
type module struct {
	name  string
	made  pyval.Lazy[*pyval.Module]
	build func() *pyval.Module
}

var modules pyval.Lazy[[]*module]

func listModules() []*module {
	inside := func(name, member string) func() *pyval.Module {
		return func() *pyval.Module {
			return pyval.NewModule(name, starlark.StringDict{member: find(name + "." + member)})
		}
	}
	return []*module{
		{name: "base64", build: pytext.Base64},
		{name: "bisect", build: pydata.Bisect},
		{name: "collections", build: pydata.Collections},
		{name: "copy", build: pydata.Copy},
		{name: "datetime", build: pytime.DateTime},
		{name: "functools", build: pydata.Functools},
		{name: "hashlib", build: pytext.Hashlib},
		{name: "heapq", build: pydata.Heapq},
		{name: "itertools", build: pydata.Itertools},
		{name: "json", build: pytext.JSON},
		{name: "math", build: pymath.Math},
		{name: "operator", build: pydata.Operator},
		{name: "os", build: func() *pyval.Module { return pyos.OS(find("os.path")) }},
		{name: "os.path", build: pyos.Path},
		{name: "random", build: pymath.Random},
		{name: "re", build: pytext.Re},
		{name: "statistics", build: pymath.Statistics},
		{name: "string", build: pytext.String},
		{name: "sys", build: pyos.Sys},
		{name: "textwrap", build: pytext.Textwrap},
		{name: "time", build: pytime.Time},
		{name: "urllib", build: inside("urllib", "parse")},
		{name: "urllib.parse", build: pytext.URLParse},
		{name: "uuid", build: pytext.UUID},
		{name: "zoneinfo", build: pytime.ZoneInfo},
	}
}

func find(name string) *pyval.Module {
	for _, m := range modules.Get(listModules) {
		if m.name == name {
			return m.made.Get(m.build)
		}
	}
	return nil
}

// ModuleNames lists the modules of Python's that are here.
func ModuleNames() (names []string) {
	for _, m := range modules.Get(listModules) {
		names = append(names, m.name)
	}
	return names
}

// Import returns the module with a dotted name. One that shares its name with
// a module of ours keeps our members too, so that an import takes nothing away.
func Import(t *starlark.Thread, name string) (starlark.Value, error) {
	m := find(name)
	if m == nil {
		return nil, pyerr.ModuleNotFoundError.Errorf("%s", strings.TrimSpace("there is no module "+name+"\n"+ImportAdvice(name)))
	} else if name == "os" {
		return pyos.ForScript(t, m), nil
	}
	ours, _ := pyval.HostOf(t).Predeclared(name).(starlark.HasAttrs)
	return &pyval.Module{Name: name, Members: m.Members, Ours: ours}, nil
}

// Members lists what a module of Python's has here.
func Members(module string) (names []string, ok bool) {
	if m := find(module); m != nil {
		return m.AttrNames(), true
	}
	return nil, false
}

// ImportAdvice says what to write in place of a module that is not here, or is "".
func ImportAdvice(module string) string {
	outermost, _, _ := strings.Cut(module, ".")
	for _, row := range standIns {
		if slices.Contains(strings.Fields(row.modules), outermost) {
			return row.advice
		}
	}
	return ""
}

var standIns = [...]struct{ modules, advice string }{
	{"requests httpx aiohttp urllib urllib3 http", "use http, which needs no import: http.get(url).json()"},
	{"subprocess shlex", `use exec, which needs no import: exec.run(["git", "status"])`},
	{"pathlib shutil glob fnmatch tempfile io aiofiles", "use fs, which needs no import, or open() and os.path"},
	{"sqlite3 psycopg psycopg2 asyncpg pymysql mysql sqlalchemy", `use sql, which needs no import: sql.open("data.db").query(…)`},
	{"shelve pickle dbm redis", "use store, which needs no import: store.open(path)"},
	{"asyncio threading concurrent multiprocessing", "use parallel(fn, items), and time.sleep to wait"},
	{"bs4 lxml markdownify html2text html", "use html, which needs no import: html.select, html.markdown and html.unescape"},
	{"xml xmltodict feedparser", "use xml, which needs no import: xml.select(text, xpath)"},
	{"pandas polars numpy", "read rows with csv.decode or xlsx.decode, and use sql or statistics on them"},
	{"openpyxl xlrd xlsxwriter", "use xlsx, which needs no import: xlsx.decode and xlsx.encode"},
	{"tomllib tomli", "use toml, which needs no import: toml.decode(text)"},
	{"zipfile tarfile zlib", "use archive or gzip, which need no import"},
	{"hmac secrets cryptography", "use crypto, which needs no import: crypto.hmac and crypto.uuid"},
	{"pytz dateutil calendar", "import zoneinfo and datetime, or use time.parse and time.add"},
	{"dotenv argparse configparser", "use mcp.setting(name), with --env-file for a .env file"},
	{"logging warnings traceback pprint", "use log, which needs no import: log.info(message). print goes to stderr too"},
	{"difflib unicodedata", "use strings, which needs no import: strings.diff and strings.normalize"},
	{"decimal fractions", "integers are exact at any size: count in cents, or use round and format"},
	{"cmath", "there are no complex numbers"},
	{"array", "use a list"},
	{"pytest unittest", "write functions named test_…, and run mcpscript test"},
}
