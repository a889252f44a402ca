# Nothing goes in or out, but for what a pod's label quire.network opens. Only some network plugins enforce this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
  namespace: quire
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# network = "internal": such pods reach each other.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: internal
  namespace: quire
spec:
  podSelector: {matchLabels: {quire.network: internal}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {quire.network: internal}}}]
  egress:
    - to: [{podSelector: {matchLabels: {quire.network: internal}}}]
---
# network = "cluster": such pods reach each other, and all that the cluster does.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cluster
  namespace: quire
spec:
  podSelector: {matchLabels: {quire.network: cluster}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {quire.network: cluster}}}]
  egress:
    - {}
---
# The probe's witness takes connections from every pod here, so that only a sandbox's own policy can stop one.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: witness
  namespace: quire
spec:
  podSelector: {matchLabels: {quire.network: witness}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {}}]
      ports: [{port: 8765}]
