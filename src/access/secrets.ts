import type { Bytes } from '../base/bytes.js';
import { lazy } from '../base/lazy.js';
import { Patterns, type Rule } from '../filters/patterns.js';
import { escapeGlob } from './deny.js';
import { foldAscii } from './paths.js';
import type { Policy } from './policy.js';

// At any depth, in lower case. A later line outranks an earlier one, and `!` makes an exception.
const WELL_KNOWN = `
  .env .env.* .env-* .env_* *.env .envrc .dev.vars
  !*.example !*.sample !*.template !*.dist !*.defaults !example.env !sample.env
  id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key .ssh/** !*.pub !.ssh/config !.ssh/known_hosts* !.ssh/authorized_keys*
  *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.keytab ssl/private/**
  !cert.pem !chain.pem !fullchain.pem !cacert.pem !ca.pem !public.pem !ssl/certs/*.pem
  .gnupg/private-keys-v1.d/** secring.gpg .password-store/**
  .aws/credentials .aws/sso/cache/** .aws/cli/cache/** .azure/*token* .kube/config kubeconfig .s3cfg .boto rclone.conf
  gcloud/credentials.db gcloud/access_tokens.db gcloud/legacy_credentials/** application_default_credentials.json
  .npmrc .yarnrc.yml .pypirc .netrc _netrc .git-credentials .docker/config.json .dockercfg containers/auth.json
  .cargo/credentials* .gem/credentials gh/hosts.yml .pgpass .my.cnf .vault-token credentials.tfrc.json .htpasswd
  etc/shadow etc/shadow- etc/gshadow etc/gshadow- etc/security/opasswd etc/master.passwd
  proc/*/environ proc/*/task/*/environ proc/*/mem proc/*/task/*/mem proc/kcore
  treeline/tokens.json treeline/tokens.json.lock`;

const wellKnown = lazy(() => {
  const toRule = (line: string): Rule => ({
    segments: ['**', ...line.replace(/^!/, '').split('/')],
    isNegated: line.startsWith('!'),
  });
  return Patterns.none.with(WELL_KNOWN.trim().split(/\s+/).map(toRule));
});

/** Says which files of one folder are secret. Case is ignored, since some disks ignore it too. */
export class Secrets {
  private constructor(private readonly rules: Patterns) {}

  /** For a folder that goes by all of `spellings`. */
  static inside(policy: Policy, spellings: readonly Bytes[]): Secrets {
    if (policy.allowSecrets) return new Secrets(Patterns.none);
    const ours = policy.secretFiles.map((path) => ({ segments: partsOf(path).map(escapeGlob) }));
    const top = wellKnown().with(ours);
    const inEach = spellings.map((path) => partsOf(path).reduce((rules, part) => rules.descend(part), top));
    return new Secrets(inEach.reduce((all, rules) => all.union(rules)));
  }

  descend(name: Bytes): Secrets {
    const rules = this.rules.descend(foldAscii(name));
    return rules === this.rules ? this : new Secrets(rules);
  }

  has(name: Bytes): boolean {
    return this.rules.matches(foldAscii(name), false);
  }
}

export function isSecret(policy: Policy, spellings: readonly Bytes[]): boolean {
  return spellings.some((path) => {
    const slash = path.lastIndexOf('/');
    return Secrets.inside(policy, [path.slice(0, slash)]).has(path.slice(slash + 1));
  });
}

function partsOf(path: Bytes): Bytes[] {
  return foldAscii(path)
    .split('/')
    .filter((part) => part !== '');
}
