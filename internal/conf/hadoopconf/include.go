package hadoopconf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

func (p *fileParser) include(element xml.StartElement) error {
	at := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "href" })
	if at < 0 {
		return nil
	}
	href := element.Attr[at].Value
	candidates, err := p.includeCandidates(href)
	if err != nil {
		return err
	}
	p.includes++
	if p.includes > maxIncludes {
		return fmt.Errorf("more includes than the limit of %d", maxIncludes)
	}
	for _, name := range candidates {
		content, err := p.source.readFile(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return err
		case slices.Contains(p.open, name):
			return fmt.Errorf("include cycle: %s -> %s", strings.Join(p.open, " -> "), name)
		case len(p.open) > maxIncludeDepth:
			return fmt.Errorf("includes are nested deeper than the limit of %d", maxIncludeDepth)
		}
		return p.parse(name, content)
	}
	p.missing = href
	return nil
}

// includeCandidates lists where Hadoop would look: on its class path, which starts with the
// configuration directory, and then beside the including file.
func (p *fileParser) includeCandidates(href string) ([]string, error) {
	if target, err := url.Parse(href); err == nil && target.Scheme != "" {
		if target.Scheme != "file" || (target.Host != "" && target.Host != "localhost") {
			return nil, fmt.Errorf("the include of a %s URL is never fetched: copy the file here and include it "+
				"by its path", target.Scheme)
		}
		href = target.Path + target.Opaque
	}
	if path.IsAbs(href) {
		return []string{path.Clean(href)}, nil
	}
	return []string{p.source.path(href), path.Join(path.Dir(p.name), href)}, nil
}

// declareEntities takes the plain-text entities from a DOCTYPE. An external entity, or one that holds
// markup or other entities, stays undeclared, so that using it is an error.
func (p *fileParser) declareEntities(directive string) error {
	declaration := regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"<&%]*)"|'([^'<&%]*)')\s*>`)
	if p.hasRoot || p.decoder.Entity != nil || !strings.HasPrefix(directive, "DOCTYPE") {
		return errors.New("not well-formed XML: <! starts neither a comment nor the file's one DOCTYPE")
	}
	p.decoder.Entity = map[string]string{}
	matches := declaration.FindAllStringSubmatch(directive, maxEntities+1)
	if len(matches) > maxEntities {
		return fmt.Errorf("more entities than the limit of %d", maxEntities)
	}
	// The first declaration of a name is the one that counts.
	for _, match := range slices.Backward(matches) {
		name, text := match[1], match[2]+match[3]
		if err := p.spend(len(text) * bytes.Count(p.content, []byte("&"+name+";"))); err != nil {
			return err
		}
		p.decoder.Entity[name] = text
	}
	return nil
}
