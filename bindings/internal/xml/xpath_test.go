package xml

import (
	"context"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const nested = `<r><s><a>1</a><b>x</b><a k="1">2</a><a k="1">3</a></s><s><a k="2">4</a><a>5</a><a k="1">6</a><c><a>7</a></c></s><n> 1.50 </n><n>-2</n></r>`

// The answers are those of libxml2.
func TestXPathFollowsTheStandard(t *testing.T) {
	for path, want := range map[string]string{
		`(//a)[position()<3]`:                         `1|2`,
		`(//a)[position()>4]`:                         `5|6|7`,
		`(//a)[position()=5]`:                         `5`,
		`(//a)[last()-1]`:                             `6`,
		`(//a)[position()=last()]`:                    `7`,
		`(//a)[5]`:                                    `5`,
		`(//a[@k])[2]`:                                `3`,
		`(//a)[position()<=4][@k]`:                    `2|3|4`,
		`//a[position()<2]`:                           `1|4|7`,
		`//a[@k][position()<2]`:                       `2|4`,
		`//a[@k][position()=2]`:                       `3|6`,
		`//a[@k][last()]`:                             `3|6`,
		`//a[@k][1]`:                                  `2|4`,
		`//a[@k][last()-1]`:                           `2|4`,
		`//a[position()>1][1]`:                        `2|5`,
		`//a[position()>1][position()<2]`:             `2|5`,
		`//a[position() mod 2=1]`:                     `1|3|4|6|7`,
		`//s/descendant::a[position()<3]`:             `1|2|4|5`,
		`/descendant::a[last()]`:                      `7`,
		`/descendant::a[5]`:                           `5`,
		`//a[.=6]/preceding-sibling::a[position()=1]`: `5`,
		`//a[.=6]/preceding-sibling::a[last()]`:       `4`,
		`//a[.=1]/following-sibling::a[position()=1]`: `2`,
		`//a[.=1]/following-sibling::a[1]`:            `2`,
		`//a[.=1]/following::a[4]`:                    `5`,
		`//a[.=7]/ancestor::*[1]`:                     `7`,
		`//a[.=7]/ancestor::*[last()]`:                `1x234567 1.50 -2`,
		`//a[.=7]/preceding::a[1]`:                    `6`,
		`//a[not(@k)]`:                                `1|5|7`,
		`//a[@k!=1]`:                                  `4`,
		`//a[@k=1 and .>2]`:                           `3|6`,
		`//a[@k=2 or .=1]`:                            `1|4`,
		`//s[a=5]/a[1]`:                               `4`,
		`//s[count(a[@k])=2][2]`:                      `4567`,
		`//s[c/a and a]/a[2]`:                         `5`,
		`//s[.//a=7]/a[1]`:                            `4`,
		`//a[.=//s[2]/a]`:                             `4|5|6`,
		`//a[.>//s[1]/a]`:                             `2|3|4|5|6|7`,
		`//a[3>.]`:                                    `1|2`,
		`//a["3">.]`:                                  `1|2`,
		`//a[.>="3"]`:                                 `3|4|5|6|7`,
		`//*[self::b or self::c]`:                     `x|7`,
		`//a[contains(.,"2")]`:                        `2`,
		`//a[starts-with(@k,"1")]`:                    `2|3|6`,
		`count(//a|//a[@k])`:                          `7`,
		`count(//a/..)`:                               `3`,
		`count(//s//a)`:                               `7`,
		`count(//*//a)`:                               `7`,
		`sum(//n)`:                                    `-0.5`,
		`sum(//a/@k)`:                                 `5`,
		`//n[.=1.5]`:                                  `1.50`,
		`//n[.<0]`:                                    `-2`,
		`number(//n)`:                                 `1.5`,
		`round(-2.5)`:                                 `-2`,
		`7 mod 2.5`:                                   `2`,
		`substring("12345",1.5,2.6)`:                  `234`,
		`substring("12345",0,3)`:                      `12`,
		`substring-after("a=b","")`:                   `a=b`,
		`translate("abc","ab","x")`:                   `xc`,
		`concat(//a,"-",1)`:                           `1-1`,
		`string(1 div 3=1)`:                           `false`,
		`boolean(//zz)`:                               `false`,
		`//zz=false()`:                                `true`,
		`normalize-space(//n)`:                        `1.50`,
		`(//b|//a)[1]`:                                `1`,
		`(//b|//a)[last()]`:                           `7`,
		`//s/*[2]`:                                    `x|5`,
		`//s[last()]/a[last()]`:                       `6`,
		`//a[.=7]/preceding::*[2]`:                    `5`,
		`//a[.=2]/@k/following::a[1]`:                 `3`,
		`//a[.=4]/ancestor-or-self::*[2]/a[1]`:        `4`,
		`//s[1]/node()[last()]/text()`:                `3`,
		`name(//*[.="x"])`:                            `b`,
		`count(/ | /r | //comment())`:                 `2`,
		`1 - -1*2`:                                    `3`,
		`1 div 0`:                                     `Infinity`,
		`sum(//b)`:                                    `NaN`,
		`substring-before("a=b","=")`:                 `a`,
		`ceiling(1.2)+floor(-1.2)`:                    `0`,
		`string-length("é")`:                          `1`,
		`//s[a[2][@k]]/b`:                             `x`,
	} {
		if got := field(t, "text", nested, path); got != want {
			t.Errorf("%s gives %q, want %q", path, got, want)
		}
	}
}

func TestXPathErrors(t *testing.T) {
	parsed, err := parse(t.Context(), nested)
	testkit.Must(t, err)
	for path, want := range map[string]string{
		"": "it ends where a name should be", "//a[@k='1]": `want a name, got "'"`, "$x": "want a name", "up::a": `no axis "up"`,
		"avg(//a)": `no function "avg"`, "contains(.)": "does not take 1", "count(1)": `want nodes, got "1"`, "'a'/b": "want nodes",
		"//a[matches(., '(')]": "missing closing )", strings.Repeat("(", limits.XMLDepth+1): "nested deeper",
	} {
		if _, err := parsed.find(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", path, err, want)
		}
	}
}

// A countingContext ends once it has been asked too often, so that it bounds work and not time.
type countingContext struct {
	context.Context
	left int
}

func (c *countingContext) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestXPathOverManySiblings(t *testing.T) {
	const n = 2000
	parsed, err := parse(t.Context(), "<r>"+strings.Repeat("<a/><b/>", n)+"</r>")
	testkit.Must(t, err)
	for path, want := range map[string]int{
		"//a[last()]": 1, "//a[position()<5]": 4, "//a|//b": 2 * n, "//a/following-sibling::*[1]": n, "//a[.=//b]": n,
		"//a[following::*[@k]]": -1, // too much work, so it is stopped
	} {
		found, err := parsed.find(&countingContext{t.Context(), 20 * n}, path)
		if (err != nil) != (want < 0) || len(found) != max(want, 0) {
			t.Errorf("%s: got %d nodes and %v, want %d", path, len(found), err, want)
		}
	}
}

func FuzzXPath(f *testing.F) {
	for _, path := range []string{"(//a)[position()<3]/@k", "//s[count(a)>1 or -.=2]/..", "substring(name(/*),0 div 0)"} {
		f.Add(path)
	}
	parsed, err := parse(f.Context(), nested)
	testkit.Must(f, err)
	f.Fuzz(func(t *testing.T, path string) {
		found, _ := parsed.find(&countingContext{t.Context(), 100_000}, path)
		for i := 1; i < len(found); i++ {
			if found[i-1].order >= found[i].order {
				t.Fatalf("%q gives nodes out of order", path)
			}
		}
	})
}
