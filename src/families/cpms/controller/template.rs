//! The set's template and failure domains, and the Machine that the operator builds from them.

use super::definitions::Definitions;
use super::domain::Domain;
use super::domains::Domains;
use super::flaw::{Flaw, TEMPLATE_INVALID};
use crate::families::common::machine_api::{CLUSTER_LABEL, NAMESPACE, cluster_infrastructure, set};
use crate::families::common::provider_spec::{Facts, Platform, Spec, webhook};
use crate::families::cpms::kinds::layout;
use crate::model::{Cluster, Json, Known, Missing, Need, Path, View, known};

const NO_TEMPLATE: Need = Need {
    what: "the ControlPlaneMachineSet's template is left out, as in any Insights archive",
    how: "Give the archive a LABEL, and add under the same LABEL the output of:",
};

/// What the operator builds its masters from.
#[derive(Clone)]
pub struct Template<'w> {
    pub spec: Spec,
    pub facts: Facts<'w>,
    pub domains: Domains<'w>,
    /// The failure domains, without repeats. With none, nothing is injected.
    pub list: Known<Vec<Domain>>,
    /// Why the list does not fit the provider spec.
    misfit: Option<Flaw>,
}

impl<'w> Template<'w> {
    pub fn read(cluster: &'w Cluster, set: View<'w>) -> Known<Result<Template<'w>, Flaw>> {
        set.has(layout::TEMPLATES).map_err(|_| Missing::Need {
            need: &NO_TEMPLATE,
            about: None,
            commands: vec![format!(
                "oc get controlplanemachineset cluster -n {NAMESPACE} -o yaml"
            )],
        })?;
        let spec = match Spec::read(set, set::PROVIDER_SPEC)? {
            Ok(spec) => spec,
            Err(error) => return Ok(Err(error.into())),
        };
        let facts = Facts::of(cluster, label(set, CLUSTER_LABEL));
        let mut template = Template::without_list(cluster, spec, facts);
        match template.read_list(set) {
            Ok(Ok(list)) => template.list = Ok(list),
            Ok(Err(flaw)) => {
                template.list = Err(Missing::Halted(TEMPLATE_INVALID));
                template.misfit = Some(flaw);
            }
            Err(missing) => template.list = Err(missing),
        }
        Ok(Ok(template))
    }

    pub fn without_list(cluster: &Cluster, spec: Spec, facts: Facts<'w>) -> Template<'w> {
        Template {
            domains: Domains::of(cluster, spec.platform, &facts),
            spec,
            facts,
            list: Ok(Vec::new()),
            misfit: None,
        }
    }

    fn read_list(&self, set: View) -> Known<Result<Vec<Domain>, Flaw>> {
        let written = set.get(set::FAILURE_DOMAINS)?.unwrap_or_default();
        let Some(named) = written.at(&"platform".into())?.word("") else {
            return Ok(Ok(Vec::new()));
        };
        let own = self.spec.platform.name();
        if named != own {
            let named = named.to_owned();
            return Ok(Err(Flaw::OtherPlatform { named, own }));
        }
        let entries = written.at(&Path::default().key(&self.domains.list_key()))?;
        let may_be_empty = matches!(
            self.spec.platform,
            Platform::Aws | Platform::Azure | Platform::Gcp
        );
        if !entries.is_array() || (entries.items("").is_empty() && !may_be_empty) {
            return Ok(Err(Flaw::NoList(own)));
        }
        let mut list = Vec::new();
        for entry in entries.items("") {
            let domain = self.domains.listed(entry);
            if !list.contains(&domain) {
                list.push(domain);
            }
        }
        Ok(Ok(list))
    }

    /// What halts the operator before it looks at any master.
    pub fn flaw(&self) -> Known<Option<Flaw>> {
        if let Some(misfit) = &self.misfit {
            return Ok(Some(misfit.clone()));
        }
        if self.spec.platform == Platform::Vsphere {
            let has_domains = self
                .definitions()
                .and_then(Definitions::has_vsphere_domains);
            if known::all([self.spec.is_empty("workspace"), has_domains])? {
                return Ok(Some(Flaw::NoWorkspace));
            }
        }
        self.has_list()?;
        self.spec.surely_decodes()?;
        Ok(None)
    }

    pub fn has_list(&self) -> Known<bool> {
        Ok(!self.list()?.is_empty())
    }

    pub fn list(&self) -> Known<&[Domain]> {
        self.list.as_deref().map_err(Missing::clone)
    }

    /// The domain, with each empty part filled from the template's own provider spec.
    pub fn completed(&self, domain: &Domain) -> Known<Domain> {
        if domain.has_every_part() {
            return Ok(domain.clone());
        }
        Ok(domain.completed(&self.domains.extract(&self.spec)?))
    }

    pub fn completed_list(&self) -> Known<Vec<Domain>> {
        let listed = self.list()?.iter();
        listed.map(|domain| self.completed(domain)).collect()
    }

    /// What the Infrastructure says that the list's names stand for.
    pub fn definitions(&self) -> Known<&Definitions> {
        let definitions = self.domains.definitions.as_ref();
        let definitions = definitions.ok_or_else(Facts::no_infrastructure)?;
        definitions.as_ref().map_err(Missing::clone)
    }

    /// Fails if the list only names its domains, and the input has no Infrastructure.
    pub fn has_its_infrastructure(&self, cluster: &Cluster) -> Known<()> {
        if self.domains.definitions.is_some() && self.has_list() == Ok(true) {
            cluster_infrastructure(cluster)?.ok_or_else(Facts::no_infrastructure)?;
        }
        Ok(())
    }

    /// The provider spec of a new master in the domain, as the Machine webhook leaves it.
    pub fn build(&self, domain: Known<Option<&Domain>>) -> Result<Spec, Flaw> {
        let mut spec = self.spec.clone();
        if let Some(domain) = domain.transpose() {
            self.domains.inject(domain, &mut spec)?;
        }
        Ok(webhook::created(&spec, &self.facts)?)
    }

    /// Why no master can be created in the domain.
    pub fn try_in(&self, domain: Known<Option<&Domain>>) -> Known<Option<Flaw>> {
        let spec = match self.build(domain.clone()) {
            Ok(spec) => spec,
            Err(flaw) => return Ok(Some(flaw)),
        };
        let Some(refusal) = webhook::refusal(&spec)? else {
            return Ok(None);
        };
        Ok(Some(match domain {
            Ok(Some(domain)) if self.depends_on_domain(refusal) => {
                Flaw::RefusedIn(domain.to_string(), refusal)
            }
            _ => Flaw::Refused(refusal),
        }))
    }

    /// Whether the refusal is in doubt once the domain is. Any reason for that doubt will do.
    fn depends_on_domain(&self, refusal: webhook::Refusal) -> bool {
        let anywhere = self.build(Err(Missing::Halted(TEMPLATE_INVALID)));
        anywhere.map(|spec| webhook::refusal(&spec)) != Ok(Ok(Some(refusal)))
    }
}

/// A label that the set gives its Machines.
pub fn label<'w>(set: View<'w>, key: &str) -> Known<Option<&'w str>> {
    known::first(set.get(set::TEMPLATE)?, |template| template.label(key))
}
